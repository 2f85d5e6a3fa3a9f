const lines = (text: string) => text.replaceAll("´", "`").split("\n").filter(Boolean)

export const DATA = {
  s: "hello world",
  n: 3,
  f: 2.5,
  yes: true,
  no: false,
  nothing: null,
  list: ["b", "a", "c"],
  none: [],
  map: { z: 1, a: { b: "deep" }, m: [1, null, "x"] },
  ünï: "çödé 😀",
}

/** One template a line; ´ stands for a backtick. */
export const ACCEPTED = lines(String.raw`
a {{- 1 -}} b {{- /* gone */ -}} c {{/* }} */}} d {{-3}} {{3 -}}   e }} {
{{ "a\tb\n\x41\101\u00e9\U0001F600\"\\" }}{{ ´raw\n"}}´ }}{{ "\xc3\xa9" }}
{{ 'a' }} {{ '\n' }} {{ '\'' }} {{ '\xff' }} {{ '😀' }} {{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 0b11 }} {{ 1_000 }} {{ -5 }} {{ +5 }} {{ 0xE }}
{{ 1.5 }} {{ 1e3 }} {{ .5 }} {{ 1. }} {{ 1e-7 }} {{ 1e21 }} {{ 0x1p-2 }} {{ 2i }} {{ 1-2.5i }} {{ 9223372036854775807 }} {{ 0.00001 }}
{{ . }} {{ $.s }} {{ .map.a.b }} {{ (.map).a.b }} {{ (index .map "a").b }} {{ .ünï }} {{ .nothing }} {{ index .map "q" }}
{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ $x }}{{ end }}{{ $x }}{{ $y:=.map }}{{ $y.z }}
{{ if .no }}a{{ else if .none }}b{{ else if .nothing }}c{{ else if 0.0 }}d{{ else if "" }}e{{ else if dict }}f{{ else }}g{{ end }}
{{ with .no }}a{{ else with .map.a }}{{ .b }}{{ end }}{{ with $v := .none }}{{ else }}{{ $v }}{{ end }}{{ if $v := .s }}{{ $v }}{{ end }}
{{ range .list }}{{ . }}{{ end }}{{ range $i, $v := .list }}{{ $i }}{{ $v }}{{ end }}{{ range $k, $v := .map }}{{ $k }}={{ . }};{{ end }}
{{ range .none }}a{{ else }}b{{ end }}{{ range .nothing }}a{{ else }}b{{ end }}{{ range $i := 3 }}{{ $i }}{{ end }}{{ range -1 }}a{{ end }}
{{ range until 9 }}{{ if eq . 2 }}{{ continue }}{{ end }}{{ with eq . 5 }}{{ break }}{{ end }}{{ . }}{{ end }}
{{ $i := 0 }}{{ $v := 0 }}{{ range $i, $v = .list }}{{ end }}{{ $i }}{{ $v }}
{{ range .list }}{{ range list }}{{ else }}{{ continue }}{{ end }}x{{ end }}y
{{ define "count" }}{{ if . }}{{ . }}{{ template "count" sub . 1 }}{{ end }}{{ end }}{{ template "count" 3 }}
{{ block "b" .map }}{{ $.z }}{{ end }}{{ template "later" }}{{ define "later" }}{{ . }}{{ end }}
{{ "a" | printf "%s-%s" "b" | upper }}{{ (1) }}{{ print (print (print 1 2) "a" 3 4) }}{{ 1 | }}{{ print ($z := 4) $z }}
{{ and 1 0 2 }} {{ and 1 2 }} {{ or 0 "" "x" }} {{ or 0 "" }} {{ or 1 (fail "no") }} {{ and 0 (fail "no") }} {{ 0 | or 0 }} {{ not .none }}
{{ eq 1 2 1 }} {{ ne "a" "b" }} {{ lt 1 2 }} {{ le 2.5 .f }} {{ gt "b" "a" }} {{ ge 1 2 }} {{ eq .nothing nil }} {{ eq .nothing 1 }} {{ eq true .yes }} {{ lt "\uffff" "😀" }}
{{ len .ünï }} {{ len .map }} {{ len .list }} {{ index .list 1 }} {{ index .map "m" 2 }} {{ index "é" 1 }} {{ index .s }} {{ slice .list 1 }} {{ slice .list 1 2 }}
{{ print nil 1 true "a" "b" 2 .list }}|{{ println 1 "a" }}|{{ print }}
{{ html "<a href=\"x\">'&'</a>" 1 }} {{ js "a'b\"<c>&=\\ \n é \u2028" }} {{ urlquery "a b&c=d/é~*" }}
{{ printf "%5d|%-5d|%05d|%+d|% d|%x|%X|%#x|%o|%#o|%O|%b|%c|%q|%U|%#U|%.3d" 1 2 -3 4 5 255 255 255 8 8 8 5 65 65 65 233 7 }}
{{ printf "%f|%.0f|%.0f|%.2f|%8.3f|%-8.1f|%e|%.2E|%g|%.3g|%G|%08.2f|%+.1f|%#g" 1.5 2.5 3.5 1.005 3.14159 0.25 1234.5678 0.00012 1e10 1234.5 1e-10 -1.5 0.05 1.0 }}
{{ printf "%s|%10s|%-10s|%.2s|%q|%+q|%#q|%x|% X|%v|%#v|%t|%T|%T|%T|%T|%%" "a" "é" "c" "éàü" "a\"\n" "é" "a" "hi" "hi" "v" "v" true 1 1.5 .list .map }}
{{ printf "%d|%s|%z|%d" "a" 1 true }}|{{ printf "%d" 1 2 "a" nil }}|{{ printf "%" }}|{{ printf "%s %v" nil nil }}|{{ printf "%d" 1.5 }}
{{ printf "%[2]d %[1]d %d|%[9]d" 1 2 }}|{{ printf "%*d|%-*d|%.*f|%*d" 4 1 4 2 1 2.55 "a" 3 }}
{{ printf "%v|%s|%q|%5v|%#v|%d" .map .list .list .list .map (list 1 nil "a") }}
{{ trim " \t a b\n\u00a0" }}|{{ trimAll "$-" "$-a$b-" }}|{{ trimPrefix "he" .s }}|{{ trimSuffix "ld" .s }}|{{ trimSuffix "" .s }}|{{ nospace " a b\tc" }}
{{ upper "straße é" }} {{ lower "ÀB" }} {{ title "hello wor-ld it's a_b 1x é" }} {{ untitle "Hello WORLD" }} {{ swapcase "This Is A.Test" }} {{ initials "first  try x" }}
{{ range list "FirstName" "HTTPServer" "NoHTTPS" "GO_PATH" "GO PATH" "go-path" "http2xx" "HTTP20xOK" "Duration2m3s" "Bld4Floor3rd" "a.B" "_x__y_" "" "some_words" "myURL2" }}{{ snakecase . }} {{ kebabcase . }} {{ camelcase . }};{{ end }}
{{ repeat 3 "ab" }} {{ substr 0 5 .s }} {{ substr -1 3 .s }} {{ substr 6 -1 .s }} {{ substr 6 99 .s }} {{ trunc 5 .s }} {{ trunc -5 .s }} {{ trunc 99 .s }} {{ trunc -99 .s }} {{ trunc 1 "é" | b64enc }} {{ trunc 1 "é" | quote }}
{{ abbrev 5 .s }} {{ abbrev 3 .s }} {{ abbrev 11 .s }} {{ abbrevboth 5 10 "1234 5678 9123" }} {{ abbrevboth 12 10 "abcdefghijklmno" }} {{ abbrevboth 1 7 .s }}
{{ wrap 5 "Hello World and  averylongword x" }}|{{ wrapWith 5 "\t" "Hello World averylongword" }}
{{ quote 1 "a\"b" nil .list }} {{ squote "a" 2 }} {{ cat "a" 1 nil true }} {{ indent 2 "a\nb\n" }}{{ nindent 1 "c" }} {{ replace "l" "$&" .s }} {{ replace "" "-" "aé" }} {{ replace "" "-" "" }} {{ plural "a" "b" 1 }}{{ plural "a" "b" 0 }}
{{ contains "lo w" .s }} {{ hasPrefix "x" .s }} {{ hasSuffix "d" .s }} {{ split "o" .s }} {{ splitList "" "aé" }} {{ splitList "," "" | len }} {{ splitn "l" 2 .s }} {{ (split "o" .s)._1 }} {{ join "," .map.m }} {{ join "," "a" }} {{ sortAlpha (list 10 "b" 9) }}
{{ add 1 "2" 3.9 true }} {{ add1 .n }} {{ sub 1 5 }} {{ mul 2 3 "4" }} {{ div -7 2 }} {{ mod -7 2 }} {{ max 1 "9" 3 }} {{ min 4 .f }} {{ biggest 1 2 }} {{ add 9223372036854775807 1 }} {{ maxf 1 2.5 }} {{ minf 1 "0.5" }}
{{ int "12" }} {{ int "x" }} {{ int -2.9 }} {{ int64 .nothing }} {{ atoi "-4" }} {{ float64 "1.5e2" }} {{ float64 "x" }} {{ toDecimal "0777" }} {{ toDecimal 9 }} {{ toString .list }} {{ toString nil }} {{ toStrings .map.m }}
{{ floor 1.9 }} {{ ceil "1.1" }} {{ round 123.555 2 }} {{ round 2.5 0 }} {{ round -2.4 0 }} {{ round 1.26 1 0.7 }}
{{ until 3 }} {{ until -2 }} {{ until 0 }} {{ untilStep 1 8 3 }} {{ untilStep 5 0 -2 }} {{ untilStep 0 5 -1 }} {{ untilStep 0 5 0 }} {{ seq 3 }}|{{ seq 2 -1 }}|{{ seq 0 2 7 }}|{{ seq 0 -2 7 }}|{{ seq 0 }}
{{ first .list }} {{ last .list }} {{ rest .list }} {{ initial .list }} {{ first .none }} {{ rest .none }} {{ append .list 1 }} {{ prepend .list 1 }} {{ concat .list (list (list 1)) }} {{ reverse .list }} {{ .list }}
{{ uniq (list 1 "1" 1 .map .map) }} {{ without .list "a" "q" }} {{ has "a" .list }} {{ has 1 nil }} {{ compact (list 0 "" 1 nil .none) }} {{ chunk 2 .list }} {{ tuple 1 }} {{ mustFirst .list }}
{{ $d := dict "a" 1 2 "b" "c" }}{{ $d }} {{ set $d "x" nil }} {{ unset $d "a" }} {{ hasKey $d "x" }} {{ get $d "q" }}|{{ get $d "2" }} {{ pluck "z" .map $d }} {{ keys .map | sortAlpha }} {{ values .map.a }} {{ pick .map "z" "q" }} {{ omit .map "z" }}
{{ dig "a" "b" "no" .map }} {{ dig "a" "q" "no" .map }} {{ $c := deepCopy .map }}{{ $_ := set $c.a "b" 1 }}{{ .map.a }}
{{ merge (dict "a" 1 "e" "" "f" false "n" (dict "x" 1)) (dict "a" 2 "b" 0 "e" "s" "f" true "n" (dict "x" 2 "y" 3)) }}
{{ mergeOverwrite (dict "a" 1 "k" 1 "l" (list 1) "n" (dict "x" 1 "z" 1)) (dict "a" 0 "l" (list 2) "n" (dict "x" 2 "y" 3)) }}
{{ default "d" "" }} {{ default "d" 0 }} {{ default "d" .no }} {{ default "d" .s }} {{ default "d" }} {{ empty .none }} {{ coalesce 0 nil "x" }} {{ coalesce 0 }} {{ ternary 1 2 .no }} {{ all 1 0 }} {{ any 0 1 }}
{{ kindOf 1 }} {{ kindOf .n }} {{ kindOf .list }} {{ kindOf .map }} {{ kindOf nil }} {{ typeOf .map }} {{ kindIs "string" .s }} {{ typeIs "bool" .no }} {{ deepEqual .list (list "b" "a" "c") }}
{{ b64enc .ünï }} {{ b64dec "aGk=" }} {{ b64dec "/+7d" | b64enc }} {{ b64dec "aG\nk=" }} {{ b32enc .s }} {{ b32dec "NBUQ====" }} {{ b32dec "N!" }}
{{ range list "a" "ab" "abc" "a===" "ab=" "ab=c" "abc=d" "!!!!" "abcde" "ab\nc!" "" }}{{ b64dec . }};{{ end }}
{{ sha1sum .s }} {{ sha256sum .ünï }} {{ sha512sum "" }} {{ adler32sum .s }} {{ adler32sum "" }}
{{ toJson . }} {{ toJson "<&>\u2028\x01\xff" }} {{ toRawJson "<&>" }} {{ toPrettyJson . }} {{ fromJson "{\"a\":[1,null]}" }} {{ toJson 1e-7 }}
{{ toYaml . }}{{ toYaml .list }}{{ toYaml .s }}{{ toYaml nil }}{{ toYaml .none }}{{ toYaml (list (list 1 2) (dict "a" .list "b" dict) "x\ny") }}
{{ toYaml (list "" "yes" "1" "1.5" "1e3" "0x1" "1_0" "12:30" "2024-01-02" "~" "a: b" "a #b" "-" "- a" "-a" "*a" " a" "it's" "'" "a\tb" "a\n" "a\n\n" " a\nb" "a \nb" "é" "😀" "---" "1.2.3" 1e-7 1.5) }}
{{ toYaml (dict "a10" 1 "a2" 1 "B" 1 "a" 1 "_" 1 "1" 1 "y" 1 "a-b" 1 "long" (repeat 30 "some words ") "quoted" (repeat 30 "a: b  c ") "escaped" (repeat 30 "a\t b  c ")) }}
{{ regexMatch "^h.*d$" .s }} {{ regexMatch "(" .s }} {{ regexFind "(?i)[[:alpha:]]O" .s }} {{ regexFindAll "l+" .s -1 }} {{ regexFindAll "." .ünï 2 }} {{ regexFindAll "l*" .s -1 | toJson }} {{ regexQuoteMeta "a.b[c]" }}
{{ regexReplaceAll "a(x*)b" "-ab-axxb-" "${"$"}{1}W $1W $$ $0 $" }} {{ regexReplaceAll "(?P<n>o)" .s "[$n]" }} {{ regexReplaceAllLiteral "o" .s "$0" }} {{ regexReplaceAll "l*" .s "-" }} {{ regexReplaceAll "^." .s "" }} {{ regexReplaceAll "\\b" .s "|" }}
{{ regexSplit "z" "pizza" 0 }}{{ range list -1 1 2 }}{{ regexSplit "z+" "pizzaz" . | toJson }}{{ regexSplit "" "abc" . | toJson }}{{ regexSplit "a" "" . | toJson }}{{ end }}
`)

export const REFUSED = lines(String.raw`
{{ if 1 }}
{{ end }}
{{ else }}
{{ if 1 }}{{ else }}{{ else }}{{ end }}
{{ range .list }}{{ else if 1 }}{{ end }}
{{ }}
{{ 1
{{ "a }}
{{ (1 }}
{{ 1) }}
{{ /* a */ }}
{{ $x }}
{{ $x = 1 }}
{{ $x := 1 }}{{ $x=2 }}
{{ if 1 }}{{ $x := 1 }}{{ end }}{{ $x }}
{{ $a, $b := 1 }}
{{ break }}
{{ if 1 }}{{ define "x" }}{{ end }}{{ end }}
{{ define "x" }}a{{ end }}{{ define "x" }}b{{ end }}
{{ template "absent" }}
{{ 1 | 2 }}
{{ 1 2 }}
{{ nil }}
{{ "a".b }}
{{ print "a""b" }}
{{ 08 }}
{{ 1a }}
{{ 9223372036854775808 }}
{{ 'ab' }}
{{ "\q" }}
{{ nosuch }}
{{ .s.x }}
{{ .nothing.x }}
{{ .s 1 }}
{{ eq 1 "1" }}
{{ eq .list .list }}
{{ lt true false }}
{{ len 1 }}
{{ index .list 3 }}
{{ range .s }}{{ end }}
{{ upper 1 }}
{{ upper }}
{{ repeat "3" "a" }}
{{ div 1 0 }}
{{ substr 5 2 .s }}
{{ regexFind "(" .s }}
{{ call .s }}
`)
