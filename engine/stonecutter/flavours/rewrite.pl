# Checks patterns, or applies one pair, with Perl's regexes. flavour.go describes the input and the output.
use strict;

open my $file, '<:raw', $ARGV[0] or die "$!\n";
my $input = do { local $/; <$file> };
utf8::decode($input);
binmode STDOUT, ':raw:utf8';
my $mark = substr $input, 0, 1, '';
my ($job, @fields) = split /\Q$mark\E/, $input, -1;

# Perl's messages go on to quote the pattern, and to name a line of this file.
sub reason { return $_[0] =~ s/(?: in regex\b| at \Q$0\E line).*//sr }

if ($job eq 'check') {
    print join $mark, map { my $pattern = $_; eval { qr/$pattern/ }; reason($@) } @fields;
    exit;
}

my ($limit, $pattern, $replacement, $text) = @fields;
my $regex = qr/$pattern/;

# Perl fills in $1 only in a replacement that is code, so this one is cut into
# its text and its references here, and put together for each match.
my @pieces = split /(\$(?:[\$&`']|[0-9]+|\{\w+\}))/, $replacement;

sub expand {
    my $new = '';
    for my $i (0 .. $#pieces) {
        $new .= $i % 2 ? reference($pieces[$i]) : $pieces[$i];
    }
    return $new;
}

# This must use no regex, which would replace the match.
sub reference {
    my $label = substr $_[0], 1;
    $label =~ tr/{}//d;
    return '$' if $label eq '$';
    return $& if $label eq '&' || $label eq '0';
    return $` if $label eq '`';
    return $' if $label eq "'";
    no strict 'refs';
    return ${ $label + 0 } // '' if $label !~ tr/0-9//c && 0 < $label && $label <= $#+;
    return $+{$label} // '' if exists $-{$label};
    return $_[0];
}

my $size = 0;
eval {
    $text =~ s{$regex}{
        my $new = expand();
        $size += length $new;
        if ($size > $limit) { print 'too-large'; exit }
        "$mark$&$mark$new$mark"
    }ge;
    print "done$mark$text";
    1;
} or print "error$mark", reason($@);
