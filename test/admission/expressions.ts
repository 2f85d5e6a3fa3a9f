// CEL rules, each with the answer of Kubernetes 1.34.

const text = { type: "string", maxLength: 20 }
const list = (items: object, more: object = {}) => ({ type: "array", maxItems: 5, items, ...more })
const entry = { type: "object", required: ["k"], properties: { k: text, v: { type: "integer" } } }
const keyed = list(entry, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"] })

const FIELDS = {
  s: [text, "héllo wörld"],
  free: [{ type: "string" }, "free"],
  choice: [{ type: "string", enum: ["a", "bcd"] }, "a"],
  absent: [text, undefined],
  nothing: [{ ...text, nullable: true }, null],
  i: [{ type: "integer" }, 3],
  n: [{ type: "number" }, 2],
  b: [{ type: "boolean" }, true],
  port: [{ "x-kubernetes-int-or-string": true }, 80],
  bytes: [{ ...text, format: "byte" }, "YWI="],
  span: [{ type: "string", format: "duration" }, "1h30m"],
  days: [{ type: "string", format: "duration" }, "2 days"],
  day: [{ type: "string", format: "date" }, "2020-02-29"],
  time: [{ type: "string", format: "date-time" }, "2020-02-29T23:30:00.5+01:00"],
  l: [list(text), ["b", "a"]],
  ints: [list({ type: "integer" }), [1, 2, 3]],
  long: [{ type: "array", items: { type: "string" } }, ["a"]],
  set: [list(text, { "x-kubernetes-list-type": "set" }), ["b", "a"]],
  entries: [keyed, [{ k: "a", v: 1 }, { k: "b" }]],
  reversed: [keyed, [{ k: "b" }, { k: "a", v: 1 }]],
  m: [
    { type: "object", maxProperties: 4, additionalProperties: text },
    { a: "1", "b-c": "2" },
  ],
  o: [entry, { k: "a" }],
  open: [{ type: "object", "x-kubernetes-preserve-unknown-fields": true }, { hidden: 1 }],
  untyped: [{ "x-kubernetes-preserve-unknown-fields": true }, 1],
  embedded: [
    {
      type: "object",
      "x-kubernetes-embedded-resource": true,
      "x-kubernetes-preserve-unknown-fields": true,
    },
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } },
  ],
  namespace: [text, "n"],
  "a-b.c/d__e": [text, "odd"],
}

const column = (index: number) =>
  Object.fromEntries(Object.entries(FIELDS).map(([name, both]) => [name, both[index]]))

export const SCHEMA = { type: "object", properties: column(0) }
export const SELF = column(1)

const lines = (source: string) => source.trim().split("\n")

/** These hold of SELF. */
export const TRUE = lines(String.raw`
1 + 2 * 3 - 4 / 2 % 3 == 5 && -7 / 2 == -3 && -7 % 2 == -1 && --1 == 1 && !!true
-9223372036854775808 < 0x10 && 18446744073709551615u > 1u && 1.5e1 == 15.0 && .5 == 0.5
1 < 1.5 && 2u >= 2 && dyn(1) == 1.0 && dyn(1u) == 1 && dyn('a') != 1 && 1.0 / 0.0 > 1e308
'a\tb\x41\101\u00e9\U0001F600' == "a	bAAé😀" && r'\d' == '\\d' && '''a'b''' == "a'b" && b'\xff'.size() == 1
'' == "" && size('😀é') == 2 && 'é' > 'z' && b'a' < b'b' && false < true && '\uffff' < '😀' // a comment
(true ? 1 : 2) == 1 && (1 / 0 == 1 || true) && !(1 / 0 == 1 && false)
[1, 2,][1] == 2 && {'a': 1,}.a == 1 && {1: 'a'}[1] == 'a' && 2 in [1, 2] && 'a' in {'a': 1} && [] == []
int('-12') == -12 && int(2.9) == 2 && uint('3') == 3u && double('1e3') == 1000.0 && bool('true') && int(3u) == 3
string(1.5) == '1.5' && string(1e6) == '1e+06' && string(123456.0) == '123456' && string(0.00001) == '1e-05'
string(true) == 'true' && string(2u) == '2' && string(-1) == '-1'
string(b'ab') == 'ab' && bytes('é') == b'\xc3\xa9' && b'a' + b'b' == self.bytes
type(1) == int && type('') == string && type([]) == list && type(self.m) == map && type(null) == null_type && type(int) == type
type(self.port) == int && self.port == 80 && self.port != '80' && type(self.span) == google.protobuf.Duration
type(self.port) == string ? self.port.endsWith('%') : self.port < 100
self.n == 2.0 && self.i == 3 && self.b && self.choice == 'a' && self.free.size() == 4
!has(self.absent) && !has(self.nothing) && has(self.s) && has(self.m.a) && !has(self.m.z) && has(self.entries[0].v)
self.__namespace__ == 'n' && self.namespace == 'n' && self.a__dash__b__dot__c__slash__d__underscores__e == 'odd'
self.embedded.kind == 'ConfigMap' && self.embedded.metadata.name == 'a' && has(self.open)
self.set == ['a', 'b'] && ['a', 'b'] != self.set && self.l != ['a', 'b'] && size(self.set + ['a', 'c']) == 3
dyn(self.entries) == self.reversed && size(dyn(self.entries) + self.reversed) == 2 && self.o == self.o
self.l.all(x, x.size() == 1) && self.l.exists(x, x == 'a') && self.l.exists_one(x, x < 'b') && self.m.all(k, k != '')
self.l.map(x, x + '!') == ['b!', 'a!'] && self.ints.map(x, x > 1, x * 2) == [4, 6] && self.ints.filter(x, x != 2) == [1, 3]
self.entries.all(a, self.entries.exists_one(b, a.k == b.k)) && self.entries.exists(e, !has(e.v))
[0, 1].exists(x, 1 / x == 1) && ![0, 1].all(x, 1 / x == 2)
self.m.all(k, v, self.m[k] == v) && self.l.exists(i, v, i == 1 && v == 'a') && self.ints.existsOne(i, v, i == 0)
self.ints.transformList(i, v, i + v) == [1, 3, 5] && self.ints.transformList(i, v, i > 0, v) == [2, 3]
self.m.transformMap(k, v, v + '!') == {'a': '1!', 'b-c': '2!'} && self.l.transformMapEntry(i, v, {v: i}) == {'b': 0, 'a': 1}
self.?absent.orValue('x') == 'x' && self.?o.k.value() == 'a' && !self.?o.v.hasValue() && self.m[?'z'].or(self.m[?'a']).hasValue()
self.?i.optMap(x, x + 1) == optional.of(4) && !self.?absent.optFlatMap(x, optional.of(x)).hasValue() && self.?l[0].hasValue()
[?self.?absent, ?self.?s].size() == 1 && {?'a': self.?absent}.size() == 0 && !self.l[?9].hasValue()
!optional.ofNonZeroValue('').hasValue() && optional.ofNonZeroValue([0]).hasValue()
self.l.first().value() == 'b' && self.l.last().value() == 'a' && optional.unwrap([self.?i]) == [3] && [self.?absent].unwrapOpt() == []
self.s.startsWith('hé') && self.s.endsWith('d') && self.s.contains('o w') && self.s.matches('^h.l+') && matches(self.s, r'\pL$')
self.s.charAt(1) == 'é' && self.s.charAt(11) == '' && '😀ab'.indexOf('b') == 2 && self.s.indexOf('l', 4) == 9 && self.s.lastIndexOf('l') == 9
self.s.lastIndexOf('l', 8) == 3 && self.s.indexOf('z') == -1 && self.s.indexOf('') == 0 && 'a'.indexOf('a', 5) == -1
self.s.upperAscii() == 'HéLLO WöRLD' && 'AÉ'.lowerAscii() == 'aÉ' && ' a\n'.trim() == 'a' && self.s.substring(1, 3) == 'él'
self.s.replace('l', 'L', 2) == 'héLLo wörld' && 'ab'.replace('', '-') == '-a-b-' && self.s.replace('llo', '') == 'hé wörld' && 'a'.replace('a', 'b', 0) == 'a'
'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'ab'.split('') == ['a', 'b'] && ''.split(',') == [''] && 'a'.split(',', 0) == []
self.l.join() == 'ba' && self.l.join('-') == 'b-a' && strings.quote('a"\n') == '"a\\"\\n"'
self.s.split(' ').all(word, word.size() == 5) && self.s.substring(6).matches('^w')
self.s.find('l+') == 'll' && self.s.find('z') == '' && self.s.findAll('l+') == ['ll', 'l'] && 'baab'.findAll('a*') == ['', 'aa', ''] && 'aaa'.findAll('a', 2).size() == 2
'%s %d %x %X %o %b %%'.format(['a', 1, 255, 'z', 8, 5]) == 'a 1 ff 7A 10 101 %'
'%s %s %s'.format([[1, 'a', 1.5], {'k': null}, duration('1m')]) == '[1, "a", 1.500000] {"k":null} 60s'
'%f %.2f %.0f'.format([1234.5, 0.125, 2.5]) == '1,234.500000 0.12 2'
'%e'.format([1052.032911275]) == '1.052033×10⁰³'
self.ints.isSorted() && !self.l.isSorted() && self.ints.sum() == 6 && self.l.min() == 'a' && self.ints.max() == 3 && [0.5, 1.0].sum() == 1.5
self.l.indexOf('a') == 1 && [1, 2, 1].lastIndexOf(1) == 2 && [self.span, self.span].sum() == duration('3h')
sets.contains(self.l, ['a']) && sets.equivalent(self.l, ['a', 'b', 'a']) && !sets.intersects(self.ints, [9])
self.span == duration('90m') && self.span.getHours() == 1 && self.span.getMinutes() == 90 && string(duration('-1.5s')) == '-1.5s' && self.days == duration('48h')
duration('1.5s').getMilliseconds() == 1500 && duration('1s') - duration('2s') < duration('0')
self.time - self.day == duration('22h30m0.5s') && self.day + duration('24h') == timestamp('2020-03-01T00:00:00Z') && int(self.day) == 1582934400
string(self.time) == '2020-02-29T23:30:00.5+01:00' && self.time.getHours() == 22 && self.time.getMilliseconds() == 500
self.day.getFullYear() == 2020 && self.day.getMonth() == 1 && self.day.getDate() == 29 && self.day.getDayOfMonth() == 28 && self.day.getDayOfYear() == 59 && self.day.getDayOfWeek() == 6
self.time.getHours('+02:00') == 0 && self.time.getMinutes('-00:15') == 15 && self.time.getHours('UTC') == 22 && timestamp(0) < self.day
isURL('https://a.example/x') && isURL('/x') && isURL('mailto:a') && !isURL('a.example') && !isURL('') && !isURL('https://a b') && !isURL('https://a:b') && !isURL('/%zz')
url('HTTPS://u@a.example:443/a b?k=1&k=2#f').getHost() == 'a.example:443' && url('https://[::1]:80/').getHostname() == '::1' && url('https://a').getPort() == ''
url('https://a/é b').getEscapedPath() == '/%C3%A9%20b' && url('/?k=1&k=a+b&j').getQuery() == {'k': ['1', 'a b'], 'j': ['']} && url('A://b').getScheme() == 'a' && url('/a') == url('/a')
isIP('::1') && !isIP('01.2.3.4') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%a') && ip('1.2.3.4').family() == 4 && ip('::0:1') == ip('::1')
ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && string(ip('2001:db8:0:0:1:0:0:1')) == '2001:db8::1:0:0:1'
ip('127.1.1.1').isLoopback() && ip('::').isUnspecified() && ip('fe80::1').isLinkLocalUnicast() && ip('ff02::1').isLinkLocalMulticast() && ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast()
isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/33') && cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('::/0').prefixLength() == 0 && string(cidr('10.0.0.1/8').ip()) == '10.0.0.1'
cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('10.0.0.0/8').containsIP(ip('::1')) && cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/8').containsCIDR(cidr('10.0.0.0/7'))
isQuantity('1.5Gi') && !isQuantity('1 G') && quantity('1k') == quantity('1000') && quantity('1Ki').isGreaterThan(quantity('1k')) && quantity('1m').compareTo(quantity('1')) == -1
quantity('1.5k').asInteger() == 1500 && !quantity('1000m').isInteger() && quantity('2Gi').isInteger() && !quantity('1.5Gi').isInteger() && quantity('500m').asApproximateFloat() == 0.5
quantity('1k').add(1).sub(quantity('2')).asInteger() == 999 && sign(quantity('-1')) == -1 && quantity('1').isLessThan(quantity('2')) && quantity('0').isInteger()
isSemver('1.2.3-a.1+b') && !isSemver('v1.2.3') && !isSemver('1.2') && isSemver('v01.2', true) && !isSemver('1.2-a', true) && !isSemver('1.0.0-01') && semver('1.2.3').minor() == 2
semver('1.0.0-a').isLessThan(semver('1.0.0')) && semver('1.0.0-a.1').isGreaterThan(semver('1.0.0-a')) && semver('1.0.0-2').compareTo(semver('1.0.0-10')) == -1 && semver('1.0.0+a') == semver('1', true)
!format.dns1123Label().validate('a').hasValue() && format.dns1035Label().validate('1').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue() && !format.named('none').hasValue()
format.named('uuid').value().validate('a').value() == ['does not match the UUID format'] && !format.qualifiedName().validate('a/b').hasValue() && format.uri().validate('a').hasValue() && format.labelValue().validate(self.s).hasValue()
`)

/** These compile, and then are false or have no value. */
export const FAILING = lines(String.raw`
self.i > 3
self.absent == 'a'
self.nothing == 'a'
self.m['z'] == 'a'
self.l[2] == 'a'
self.i / 0 == 1
self.i % 0 == 1
9223372036854775807 + self.i > 0
1u - uint(self.i) > 0u
int(self.s) == 1
self.port.startsWith('a')
self.port + 1.0 == 81.0
self.?absent.value() == 'a'
self.s.substring(20) == ''
self.s.substring(3, 1) == ''
self.ints.filter(x, x > 5).max() == 1
self.ints.all(x, x < 3 || self.absent == '')
duration(self.s) > self.span
timestamp(self.s) > self.day
self.day.getHours('Mars/Olympus') == 1
quantity('1m').asInteger() == 0
quantity(self.s).isInteger()
url(self.s).getHost() == ''
('%' + 'd').format([self.s]) == ''
`)

export const REFUSED = lines(String.raw`
self.typo > 1
typo > 1
self.typo()
self.i
self.port
self.i == 'a'
self.i == 1.0
self.i + 1.0 > 0
self.i && true
self.s.k == ''
self.i.all(x, true)
self.l.all(x, x)
self.l.all(1, true)
has(self)
self.open.hidden == 1
has(self.untyped)
self.embedded.metadata.labels.size() > 0
self.entries == self.reversed
self.s == null
(self.b ? 1 : 'a') == 1
[1, 'a'].size() == 2
{'a': 1, 'b': 'c'}.size() == 2
self.s.matches('(')
self.s.find('(') == ''
duration('1 day') > self.span
timestamp('2020-01-01') > self.day
'%d'.format(['a']) == ''
'%s'.format([1, 2]) == ''
'%s %s'.format([1]) == ''
'%q'.format([1]) == ''
self.ints.existsOne(x, x == 1)
optional.none() == optional.none()
self.i > int('a')
self.s.reverse() == ''
self.l.distinct() == []
self.l.sort() == []
lists.range(2) == [0, 1]
cel.bind(x, 1, x == 1)
math.abs(1) == 1
quantity('1').sign() == 1
authorizer.path('/').check('get').allowed()
self.l.sum() == ''
oldSelf.hasValue()
self.i > (
self.i = 1
'\q' == ''
9223372036854775808 > 0
if > 1
self.long.all(a, self.long.exists_one(b, a == b))
self.long.all(a, a.contains(self.free))
`)

/** Compared only in what they are estimated to cost. */
export const DEAR = lines(String.raw`
self.free.matches('^a+$') && self.free.lowerAscii() == self.free
self.free.replace('a', 'bb').size() > 0 && self.free.replace(self.s, 'b').contains('a')
self.long.all(x, x == 'a')
self.long.isSorted() || self.long.join(',') == ''
self.m.all(k, k.matches('^a+$') && self.m[k].matches('^a+$'))
['a', 'bb'].all(x, self.s.contains(x))
self.l.map(x, x + x).all(y, y.contains(self.s))
self.l.filter(x, x != '').exists(y, self.s == y)
self.?s.orValue('').startsWith('a') && self.?l.optMap(l, l.size()).hasValue()
self.namespace == 'abc' && self.port == self.s && self.choice.contains(self.choice)
(self.b ? self.s : self.free).contains('a') && self.s in self.l && self.s in self.m
oldSelf.entries.all(e, e in self.entries) && self == oldSelf
quantity(self.s) == quantity('1') && cidr(self.s).containsIP(self.s) && url(self.s) == url(self.s)
dyn(self.l).all(x, x.size() > 0) && dyn(self.m)['a'].contains('a') && dyn(self.l).indexOf('a') == 0
`)
