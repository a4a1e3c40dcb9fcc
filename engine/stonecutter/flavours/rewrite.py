"""Checks patterns, or applies one pair, with Python's regexes. flavour.go describes the input and the output."""
import re
import sys


def fault(pattern):
    try:
        re.compile(pattern)
    except Exception as error:  # not only re.error: a huge repeat count is an OverflowError
        return str(error)
    return ""


def apply(limit, pattern, replacement, text):
    regex = re.compile(pattern)
    try:
        regex.sub(replacement, "")  # a bad replacement is an error even with no match
    except (re.error, IndexError) as error:
        return ["error", str(error)]
    fields, copied, size = ["done"], 0, 0
    for match in regex.finditer(text):
        new = match.expand(replacement) if "\\" in replacement else replacement
        size += len(new)
        if size > int(limit):
            return ["too-large"]
        fields += [text[copied : match.start()], match.group(), new]
        copied = match.end()
    return fields + [text[copied:]]


with open(sys.argv[1], "rb") as file:
    data = file.read().decode()
mark = data[0]
job, *given = data[1:].split(mark)
answer = map(fault, given) if job == "check" else apply(*given)
sys.stdout.buffer.write(mark.join(answer).encode())
