# Applies a TextMate grammar to the input and prints each token as "scope<Tab>text".
# jq's regular expressions are Oniguruma's, as TextMate's are. It takes the parts of the format
# that our grammars use: match, begin and end, include, and a name for the whole of a begin.
#
#   jq -nRr --slurpfile grammars GRAMMARS --arg scope source.ges -f tokens.jq FILE

# Replaces includes by the rules that they name. Each rule remembers the grammar that it is from.
def expand($home):
  if .include then
    (.include | split("#")) as [$other, $entry]
    | (if $other == "" then $home else $other end) as $name
    | $grammars[] | select(.scopeName == $name)
    | if $entry then .repository[$entry] else . end
    | expand($name)
  elif .match or .begin then . + {$home}
  else .patterns[]? | expand($home)
  end;

def frame($home): . + {rules: [.patterns[]? | expand($home)]};

# The first match at or after $from. Lengths come from strings, as jq 1.6 miscounts offsets.
def search($pattern; $from):
  match("\\A(.{\($from),}?)(?:\($pattern))")
  | {start: (.captures[0].string | length), stop: (.string | length)};

def say($scope; $text): if $scope and $text != "" then .tokens += ["\($scope)\t\($text)"] else . end;

# The leftmost match wins. On a tie, the end of the open rule, and then the earlier rule.
def scan($line; $from):
  .stack[-1] as $open
  | ([($open.end // empty | {match: ., closes: true}), $open.rules[]
      | . as $rule | $line | search($rule.match // $rule.begin; $from) + {$rule}]
     | min_by(.start)) as $hit
  | say($open.name; $line[$from:$hit.start])
  | if $hit == null then .
    else $line[$hit.start:$hit.stop] as $text | $hit.rule as $rule
      | if $rule.closes then say($open.name; $text) | .stack |= .[:-1]
        elif $rule.begin then
          say($rule.beginCaptures."0".name // $rule.name; $text) | .stack += [$rule | frame($rule.home)]
        else say($rule.name; $text)
        end
      | scan($line; $hit.stop)
    end;

reduce inputs as $line
  ({stack: [{patterns: [{include: $scope}]} | frame($scope)], tokens: []}; scan($line; 0))
| .tokens[] | sub("\t\\s+"; "\t")
