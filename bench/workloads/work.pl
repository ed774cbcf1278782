# Usage: work.pl FILE.pod... Formats each as text and as RTF, then indexes and rewraps its words,
# and prints a checksum of each result.
use strict;
use warnings;
use Pod::Simple::RTF;
use Pod::Simple::Text;
use Text::Wrap qw(wrap);

sub formatted {
    my ($class, $path) = @_;
    my $parser = $class->new;
    $parser->output_string(\my $text);
    $parser->parse_file($path);
    return $text;
}

sub concordance {
    my ($text) = @_;
    my (%lines_of, $number);
    for my $line (split /\n/, $text) {
        $number++;
        push @{ $lines_of{ lc $1 } }, $number while $line =~ /\b([A-Za-z_]\w{2,})/g;
    }
    my @words = sort { @{ $lines_of{$b} } <=> @{ $lines_of{$a} } or $a cmp $b } keys %lines_of;
    return join "\n", map { sprintf '%s: %s', ucfirst, join ', ', @{ $lines_of{$_} } } @words;
}

for my $path (@ARGV) {
    my $text = formatted('Pod::Simple::Text', $path);
    my $rtf = formatted('Pod::Simple::RTF', $path);
    $rtf =~ s/\A.*?\\pard//s;    # its header has the time of day
    my @results = ($text, $rtf, wrap('', '    ', concordance($text)));
    print join(' ', map { length() . '/' . unpack '%32W*', $_ } @results), "\n";
}
