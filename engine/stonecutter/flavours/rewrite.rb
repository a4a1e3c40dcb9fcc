# Checks patterns, or applies one pair, with Ruby's regexes. flavour.go describes the input and the output.
$VERBOSE = nil

def fault(pattern)
  Regexp.new(pattern)
  ''
rescue StandardError => e
  e.message.scrub.sub(%r{: /.*}m, '') # it goes on to quote the pattern
end

# gsub cannot be stopped, so this first adds up what the replacement would copy from the text.
def too_large?(limit, regex, replacement, text)
  references = replacement.scan(/\\(k<[^>]*>|.)/m).flatten
  size = 0
  references.any? && text.to_enum(:scan, regex).any? do
    match = Regexp.last_match
    size += references.sum { |reference| copied(match, reference).to_s.bytesize }
    size > limit
  end
end

def copied(match, reference)
  case reference
  when '`' then match.pre_match
  when "'" then match.post_match
  when '&', '0' then match[0]
  when '+' then match.captures.compact.last
  when /\Ak<(.*)>/m then match[Regexp.last_match(1)]
  when '1'..'9' then match[reference.to_i] if match.names.empty?
  end
end

def apply(mark, limit, pattern, replacement, text)
  regex = Regexp.new(pattern)
  return ['too-large'] if too_large?(limit.to_i, regex, replacement, text)

  ['done', text.gsub(regex, "#{mark}\\0#{mark}#{replacement}#{mark}")]
rescue StandardError => e
  ['error', e.message]
end

data = File.binread(ARGV[0]).force_encoding('UTF-8')
mark = data[0]
job, *given = data[1..-1].split(mark, -1)
answer = job == 'check' ? given.map { |pattern| fault(pattern) } : apply(mark, *given)
$stdout.binmode.write(answer.join(mark))
