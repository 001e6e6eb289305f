/* The templates that generated programs are made of: every operator, selector and statement. */
#include "vm/grammar.h"

#include <stddef.h>

#define TEMPLATES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long template takes several lines */

static const char *const numbers[] = {
    "$i",
    "$n `+~-~*` $n",
    "$n `+~-~*~/~div~mod~rem` $n",
    "$i `+~-~*~div~mod~rem~^` $i",
    "$n mod `1~2~7~10~4294967295~4294967296`",
    "`-~abs ~sqrt ~cbrt ~ln ~exp ~floor ~ceil ~truncate `$n",
    "`sin~cos~tan~asin~acos~atan~rad~deg~wrap degree` $n",
    "round half `up~down~even` $n",
    "`min~max` of $n and $n",
    "clamp $n between $n and $n",
    "$n as `:Number~:Percentage~:Quantity(m)~:Quantity(s)~:Quantity(none)`",
    "`$t as :Number~:Number($n, 'meter')`",
    "random from `$i to $i~0.5 to $n`",
    "`$l~$t~$m~$r~$d`[:count]",
    "$s[:`count @n\\ where $b~sum~average~sum @n\\ => $n~average @n\\ => $n`]",
    "$s[:`min~max~lowest~highest` @n\\ => $n]",
    "$s[:fold @n be $n, @n\\ => ?1 `+~-~*~/` $n]",
    "$s[:fold @n be $n, @n\\ => (?1 * $i + ?2) when $b, otherwise $n]",
    "$s[:reduce @n, @n\\ => ?1 `+~*~-` $n]",
    "$v.`x~y~z`",
    "$m.`size~hp~x`",
    "`distance~distance squared~dot~angle between`(`$v, $v~$n, $n, $i, $i~1, 2, $n, $i, 5, 6`)",
    "`hypot($n, $n)~hypot($n, $i, 2)~atan2($n, $n)~cross($n, 1, 2, $n)`",
    "length squared(`$v~$n, $n~1, $n, 2`)",
    "(series `fibonacci~factorial`)[:term $i]",
    "$n when $b, otherwise $n",
    "`$n default $n~$l[$i]~$C`",
    NULL};

static const char *const truths[] = {
    "$n < $n",
    "$n `<~<=~>~>=~=~<>` $n",
    "$i `<~<=~>~>=~=~<>` $i",
    "$a `=~<>` $a",
    "$b `and~or~xor~->` $b",
    "`not $b~$a as :Boolean~chance $n`",
    "$a is `nothing~empty~numeric~integer~fractional~not empty`",
    "$a is `:Number~:Text~:List~:Map~:Low~:High~:Unit~:Vector~:Quantity(m)~:Message~:Dice`",
    "`$a has value~$n is between $n and $n~$a in $s~$t in $m~$a in values of $m`",
    "`$t starts with $t~$t ends with $t~$l starts with $l~$s ends with $s~$t in $t`",
    "$s[:`any~all` @n\\ where $b]",
    "$s[:`any~all` @a\\ where ?1]",
    "$s[:contains `$a~any $s~all $s`]",
    "`$d~$l`[:has `pair~three of a kind~full house~straight~pair of $i`]",
    "[$m, $m][:has [hp: $n]]",
    "`emit~publish` `~after $w `$H`~ with $g`",
    "`emit~publish` `~after $w `:test.same(Out(value: $a))`~ with $g`",
    NULL};

static const char *const texts[] = {"$t + $t",
                                    "`$t + $a~$n + $t~$a as :Text~$t[$i]~$m.name~$t as :Tag`",
                                    "$s[:fold @t be $t, @a\\ => ?1 + `?2~$t~$n`]",
                                    "$s[:fold @t be $t, @a\\ => (?1 + ?2) + ?1[:count] + ?1[1]]",
                                    "$t when $b, $t when $b, otherwise $t",
                                    NULL};

static const char *const lists[] = {
    "[$n, $n, $n]",
    "`[$a, $a]~[$i, $i, $i, $i, $i]~[false, 10%, true, nothing, $a]~[$l, $l]~[$m, $m]~[$t, $t]`",
    "`$l + $a~$a + $l~$l - $a~$l | $l~$l & $l~$l - $l~$l zip $l~$l * $l~$s as :List`",
    "$s[:`select @n\\ => $a~filter @n\\ where $b`]",
    "$s[:filter @n\\ where $b :select k => k `+~*` 3 :`reverse~distinct~take first 2~sum`]",
    "$s[:`sort ascending~sort descending~reverse~distinct~shuffle`]",
    "$s[:`take~drop` `first~last~highest~lowest` $K]",
    "$s[:`distinct by @n\\ => $a~order by @n\\ => $n ascending~order by @n\\ => $a descending`]",
    "$s[:`draw $K~choose $K~choose $K at random~choose $K weighted by @n\\ => $n`]",
    "$s[:choose 2 @n\\ where $b]",
    ":List[:select @n from $i to `5~$i~9 step 2`\\ `~where $b `=> $a]",
    "$m[:`keys~values~entries~entries :select @t, @a\\ => $a`]",
    "$m[:entries :select @m\\ => [?1.key, ?1.value, `0~?1~?1.size`]]",
    "$m[:entries :filter @m\\ where ?1.value > $n]",
    ":List[:select @i from `$i~9223372036854775806~-300` to `400~-400~9223372036854775807` step "
    "`127~128~-128~-129~9223372036854775807`\\ where ?1 mod 7 < 3 => ?1]",
    "$t[:split on `','~whitespace~$t`]",
    "[:`cartesian~lockstep` $s, $s`~ :select @n, @n\\ => $a~ :filter @l\\ where $b`]",
    "[:`union~intersect~difference` `$l, $l~$l, $l, $d~$m, $m` `~:select @n\\ => $a`]",
    "$s[:fold @l be $l, @n\\ => ?1 `+ ?2~+ $a~| [?2]~- ?2~| ?1[:take first 2]`]",
    "$s[:fold @l be $l, @n\\ => `[?1 + ?2, ?1[:last]]~(?1 + ?2) + ?1[:count]~(?1 + 1) - ?1`]",
    "$s[:fold @l be $l, @n\\ => (?1 + ?2) when $b, otherwise ?1]",
    "(series fibonacci)[:drop first $K][:take first $K]",
    NULL};

static const char *const maps[] = {
    "[hp: $n, size: $n]",
    "`[size: $n, name: $t, items: $l]~[x: $n, hp: $n, angry:]~[items: $l, hp: $i]`",
    "`$m | $m~$m - $t~$m - [#hp, #x]~$m & $m~$m & [#size]~$m | [$t]~$a as :Map`",
    "$s[:`map @n\\ by $a => $a~map @n\\ by ?1~group by @n\\ => $a`]",
    "[$a][:map @a\\ by `?1~$t~$a` => `$a~?1 when $b, otherwise $n~[$n][:map @n by $t => ?2]`]",
    "$s[:fold @m be $m, @n\\ => ?1 | [?2][:map @n\\ by ?3 => $a]]",
    "$s[:fold @m be $m, @n\\ => [items: (?1.items default []) + ?2, hp: `$n~?1.items[:count]`]]",
    "$s[:fold @m be [items: $l], @n\\ => `?1 | ~`[items: ?1.items + ?2]]",
    "$s[:fold @m be [items: $l, name: $t, hp: 1], @n\\ => [items: ?1.items `+ ?2~- ?2~| $l~+ ?1`, "
    "name: `?1.name + ?2~?1.name + $a~?1.name`, hp: `?1.hp + 1~$n~?1.items[1] when $b, otherwise "
    "0`]]",
    "`:Record('Low', $m)~:Unit(hp: $n, name: $t)~:Unit(name: $t, hp: $i)~$C`",
    "parse (':`Low~High`(size: ' + $i + '`~, name: [:Low(size: 2)]`)')",
    NULL};

static const char *const anything[] = {
    "$n",
    "`$n~$i~$b~$t~$l~$m~$v~$d~$r`",
    "`$n~$b~$t~$l~$m`",
    "$C",
    "`$a default $a~$a when $b, otherwise $a~$l[$i]~$m[$t]~$a[$a]~$m.items~$l[2]`",
    "$a `+~-~*~/~|~&` $a",
    "$s[:`first~last~single``~ @n\\ where $b`]",
    "$s[:fold @a be $a, @a\\ => $a]",
    "$s[:foreach @a\\ => :test.note($a)]",
    "parse (`$a~$l~$m` as :Text)",
    "random with `7~($i as :Number)` $a",
    "`:test.same~:test.note~:test.risk`($a)",
    "`:test.draw()~Out(value: $a)~Out(value)~:Message(Out(value: $a) with #red)`",
    NULL};

static const char *const statements[] = {
    "emit Out($a)",
    "let @n be $n\\\nemit Out(?1)",
    "let `@l be $l~@m be $m~@t be $t~@a be $a~@i be $i~@b be $b~@v be $v`\\",
    "let @l be $l\\\nlet @l be ?1 + $a\\\nemit Out(?2, `?1~?1[:count]~0`)",
    "let @m be $m\\\nlet @m be ?1 `| $m~- #hp~| [$t]`\\\nemit Out(?2, `?1~?1.hp~0`)",
    "let @m be [items: $l + 1, name: $t + $n]\\\nlet @a be `?1~[?1]~0`\\\n"
    "let @a be ?1.`items~name` + $n\nif $b emit Out(`?1.items~?1.name~?2~?1[#items]`)\\\nemit "
    "Out(?3)",
    "if $b $B`~ else $B~ else if $b $B`",
    "if let @a be $a\\; $b $B",
    "for @n `in $s~from $i to $i~from 1 to 4~from 6 to $i step -2`\\ $B",
    "for `@a, @a in $s~@t, @a in $m[:entries]~@n in $s\\ and @n from 1 to 2`\\ $B",
    "random with `3~($i as :Number)` $B",
    "`emit~publish` `~~after $w `$H`~~ with $g~ with #red, $g`",
    "let @a be Last(items: $l, more: $a)\\\n`emit~publish` ?1`~ with $g`",
    "let @a be $a\nlet @i be $i\\\nlet @a be asm {\n.register left, again\nMove ?3, ?1\n"
    "Modulo left, ?2, 5\nrepeat:\n`Add~Subtract~Multiply~Union` ?3, ?3, `left~?1~?3`\n"
    "Subtract left, left, 1\nGreater again, left, 0\nJumpIfTrue again, repeat\n}\\\n"
    "emit Out(?3, ?1)",
    "let @a be $s\\\nlet @b be asm {\n.register shape\nLoadHandler shape, Out(value)\n"
    "BindHandler ?2, shape(value: ?1)\nJumpIfNothing ?1, done\n`HasAny~HasAll` ?2, "
    "?1\ndone:\nNop\n}"
    "\\\nemit Out(?2)",
    "emit Out((from 1 to `12~40~70`)[:fold @n be $n, @i\\ => $x])",
    "emit Out((from 1 to 15)[:fold @v be $v, @i\\ => $y])",
    "for @i from 1 to 9\\ {\nlet @v be $y\\\nif distance(?2, $y) < $x emit Out(`?2~?2.x~abs "
    "?2`)\n}",
    "for @i from 1 to 20\\ {\nlet @n be $x\\\nlet @n be $x\\\nif $x `<~>=~=` ?3 emit Out(?2)\n}",
    "emit Out((from 1 to 25)[:fold @m be [x: $n, hp: $n], @i\\ => [x: ?1.x `+~*` $x, hp: ?1.hp - "
    "?1.x]])",
    "if true {\nlet @m be (from 1 to 9)[:fold @m be [x: $x, hp: $q, items: []], @i => [x: ?2.hp, "
    "hp: ?2.x `+~*` $q, items: ?2.items + ?3] when `$b~?3 > 2`, otherwise "
    "`?2~[hp: $x]~nothing`]\nemit Out(?1.x, [?1.hp, ?1.items, ?1.size, `0~0~0~?1`])\n}",
    "for @i from 1 to 6\\ {\nlet @m be [size: $x, x: $y] when $x < 3, otherwise `[x: 1]~:Low(size: "
    "?1, name: 'a')`\nemit Out(?2.size, ?2.x)\n}",
    "emit Out(`(from 1 to 14)~[1, 2.5, 3m, 4, 25%, 6]~$l`[:fold @n be $q, @i\\ => ?1 `+~-~*` $q "
    "when "
    "`?2 mod 3 > 0~$q < $q`, otherwise `?1~$q`])",
    "emit Out((from 1 to 12)[:filter k where k > $x][:`sum~min~max` @i\\ => `$x~$q~abs $y`])",
    "for @i from 1 to 7\\ emit Out($q, `$x~$y`)",
    "emit Out([:`cartesian~lockstep` $s, $s, $s :select @n, @n, @a\\ => [?3, $x]])",
    "emit Out([:`cartesian~lockstep` $s, $s :`first~any~count` @a, @n\\ where $b])",
    "for @n, @a in [:`cartesian~lockstep` $s, `$l~[]~:Unit(hp: 2, name: 'a')`]\\ $B",
    "for @m in $m[:entries]\\ emit Out(?1.key, `?1.value~?1~$m[?1.key]`)",
    "let @m be [hp: $n, size: $n, x: 1]\\\nlet @m be ?1 | [hp: `$a~?1~$l`, `size~name`: $a]\\\n"
    "emit Out(?2 | [x: $a], `?1~0~?2`)",
    "emit Out((from 1 to 9)[:fold @m be [hp: 1, size: 2], @i\\ => ?1 | `[hp: ?1.size, size: "
    "[?2]]~[hp: ?1]~[$t][:map @t\\ by ?3 => ?1[?3] default ?2]`])",
    NULL};

const Rule rules[] = {
    {'i', "0~1~2~3~4~5~7~-1~-3~12", TEMPLATES("$i + 1", "$i `+~-~*` $i", "$n mod 5")},
    {'n',
     "0~1~2~3~-5~10~255~0.5~-2.25~0.1~3m~1.5m~2s~90°~25%~150%~4294967296~9007199254740993~"
     "3037000500~9223372036854775807~-9223372036854775807~infinity~pi",
     numbers},
    {'b', "true~false~true~nothing", truths},
    {'t', "''~'a'~'hp'~'12'~'true'~'a,b c'~'héros'~#red~#size~'more than thirteen bytes'", texts},
    {'l', "[]~[1, 2, 3]~[3, 1, 3, 2, 1]~[0.5, 2, 1m]~['a', #hp, 7]~[[1, 2], [3, 4]]", lists},
    {'m', "[:]~[hp: 3, size: 2]~[name: 'Io', size: 9, x: 1]~[items: [1], hp: 1]", maps},
    {'v', ":Vector(1, 2, 3)~:Vector(3m, 4m)~:Point(x: 1, y: -2)~:Vector(y: 0.5)",
     TEMPLATES(":Vector($n, $n, $n)", "`:Point($n, $i)~:Vector($v, $n)~:Point(z: $n)`",
               "`$v + $v~$v - $v~$v * $n~$v / $n~-$v~$a as :Vector~$a as :Point`",
               "`normalize($v)~normalize($n, $n)~normalize(1, $n, 2)~cross($v, $v)`",
               "cross($n, 0, 1, 2, $n, 3)", "$s[:fold @v be $v, @n\\ => ?1 + $v * ?2]")},
    {'d', ":Dice[2, 5, 5, 2, 5]~:Dice[1, 2, 3]",
     TEMPLATES("roll dice `3d6~1d20~5d3`", "`$d + $i~$d - $i~$l as :Dice~$d | $d~$d & $d`",
               "$d[:take `pair~full house~straight~pair of $i~highest 2`]")},
    {'r', ":Range(1, 4)~:Range(9, 1, -2)",
     TEMPLATES("from $i to $i", "`from $n to 6 step $n~from 0.5 to $i~:Range($i, 8, $i)`")},
    {'s', NULL, TEMPLATES("$l", "$l", "$l", "$r", "from 1 to `3~5~9`", "`$d~$t~$m~$v~$a`")},
    {'a', "nothing~1~'x'~2.5", anything},
    {'g', "#red~#blue", TEMPLATES("$t", "[#blue, $t]")},
    {'w', NULL, TEMPLATES("`0s~1s~0.25s`", ":test.same($n)", ":test.same($i * 1s)")},
    {'x', "1~2~3~-7~0.5~1.25~1000003~4294967296~9007199254740992~4611686018427387904",
     TEMPLATES("$x `+~-~*` $x", "$x `+~-~*~/~div~mod` $x", "$x * $x + $x",
               "`abs ~-~floor ~sqrt `$x", "`min~max` of $x and $x", "clamp $x between $x and $x",
               "$x when $x `<~<=~>~=~<>` $x `~and $x > 2~or $x = 1`, otherwise $x")},
    {'y', ":Vector(1, 2, 3)~:Vector(0.5, -2)~:Point(4, 1)~:Vector(3m, 4m)~:Vector(infinity, 1)",
     TEMPLATES(":Vector($x, $x, $x)", "`:Point($x, $x)~:Vector($y.y, $y.x)~-$y`", "$y `+~-` $y",
               "`$y * $q~$y * $x~$x * $y~$y / $x~normalize($y)~cross($y, $y)`",
               "$y * `dot($y, $y)~length squared($y)~distance squared($y, $y)~abs $y`",
               "$y when $y.z > $x, otherwise $y")},
    {'q', "2~-0.75~3m~1.5m~-4m~2s~400°~-30°~25%~150%~-10%",
     TEMPLATES("$q `+~-~*~/` $q", "$q `+~-~*` `25%~12.5%`", "$x * `1m~0.5s~1°~10%`",
               "`abs ~-~floor ~ceil ~wrap degree ~sin ~sqrt `$q", "`min~max` of $q and $q",
               "clamp $q between $q and $q",
               "$q as `:Number~:Percentage~:Quantity(m)~:Quantity(none)`", "$q `div~mod` $q",
               "$q when $q `<~>=~=` $q, otherwise $q", "distance($y, $y)")},
    {'K', NULL, TEMPLATES("`1~2~3`")},
    {'S', NULL, statements},
    {'B', NULL, TEMPLATES("{\n$S\n}", "{\n$S\n$S\n}")},
    {'C', NULL,
     TEMPLATES(":test.same($a)", "`:Low(size: $n, name: $t)~$m as :Low`", "small($n, $a)",
               "$a is fit", "large($n, items: $l)", "`:High(size: $n)~$m as :High`",
               "`outer($a)~large($i, items: $l)`")},
    {'H', NULL,
     TEMPLATES("Out($a, $n)", "Last(items: $l, more: $a)", "Middle(state: $m, amount: $n)")},
    {0, NULL, NULL},
};

/* `large` is past the size that is inlined wherever it is called from two places. */
const Declaration declarations[] = {
    {1, 1,
     "record :Low as {\nsize: :Number clamped between 0 and 10\nname: :Text\n"
     "hp: :Number computed by size + $n\n}"},
    {2, 1, "function small(_ @n`~ as :Number`, _ @a)\\ be `?1 + $i~?2 + ?1~$a~?2`"},
    {3, 1, "predicate fit(_ @a)\\ be ($b as :Boolean)"},
    {4, 1,
     "function large(_ @n, items)\\ be [items[:select k => k + ?1][:sum k => k * 2], $n, "
     "items[:fold all be items, k => all + k][:filter k where k > ?1][:count], $a, "
     "items[:map k by k], items[:max k => k mod 3], items[:any k where k = ?1], items + ?1]"},
    {5, 1, "record :High as {\nsize: :Number\nname: :List\nitems: :List computed by [size, $a]\n}"},
    {6, 1, "function outer(_ @a)\\ be `$a~[large($n, items: $l), $a][$i]`"},
    {7, 1, "on initialization `{}~$B`"},
    {7, 1,
     "on Last(items, more) `~matching #red ~without #blue `{\nlet @l be items + more\\\n$S\n"
     "emit Out(?1)\n}"},
    {7, 1,
     "on `Last as note~undeliverable as note matching #blue without #red` {\nlet @m be "
     "note.arguments\\\n$S\n}"},
    {7, 2,
     "on Middle(state, amount`~ as :Number`) {\nlet @m be state\nlet @n be amount\\\n$S\n$S\n}"},
    {7, 3,
     "on Main(args) {\nlet @l be args\nlet @i be args[1]\nlet @n be args[2]\\\n"
     "$S\n$S\n$S\n$S\n$S\n$S\n}"},
    {0, 0, NULL},
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
