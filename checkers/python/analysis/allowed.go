package analysis

import "strings"

// This file lists all that proved code may use, besides the routines. Whatever is added must keep this true:
// given any data, it touches nothing and returns only data. So nothing here may open a file by name, look up
// or set an attribute by a computed name, or lead to a module, a frame, an object's __dict__ or the class of a path or a file.

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// members holds the pure functions, classes and constants of each module that can be imported.
var members = map[string]string{
	"ast":         "dump get_docstring iter_child_nodes literal_eval unparse walk",
	"base64":      "b16decode b16encode b32decode b32encode b64decode b64encode urlsafe_b64decode urlsafe_b64encode",
	"binascii":    "crc32 hexlify unhexlify",
	"bisect":      "bisect bisect_left bisect_right insort",
	"collections": "Counter OrderedDict defaultdict deque",
	"copy":        "",
	"csv":         "DictReader DictWriter QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE field_size_limit reader writer",
	"datetime":    "UTC date datetime time timedelta timezone",
	"decimal":     "Decimal ROUND_HALF_EVEN ROUND_HALF_UP",
	"difflib":     "SequenceMatcher context_diff get_close_matches ndiff unified_diff",
	"fnmatch":     "filter fnmatch fnmatchcase",
	"fractions":   "Fraction",
	"functools":   "cmp_to_key reduce",
	"glob":        "escape",
	"gzip":        "compress decompress",
	"hashlib":     "blake2b blake2s md5 sha1 sha224 sha256 sha384 sha3_256 sha512",
	"heapq":       "heapify heappop heappush merge nlargest nsmallest",
	"hmac":        "compare_digest",
	"html":        "escape unescape",
	"io":          "BytesIO StringIO TextIOWrapper",
	"itertools": `accumulate chain combinations combinations_with_replacement count cycle dropwhile groupby islice pairwise
		permutations product repeat starmap takewhile zip_longest`,
	"json":         "JSONDecodeError JSONDecoder dump dumps load loads",
	"json.decoder": "JSONDecodeError",
	"math": `acos asin atan atan2 ceil comb cos degrees dist e erf exp fabs factorial floor fmod fsum gcd hypot inf isclose isfinite
		isinf isnan isqrt lcm log log10 log1p log2 nan perm pi pow prod radians sin sqrt tan tanh tau trunc`,
	"operator": "add itemgetter mul",
	"os":       "cpu_count devnull getpid linesep name pathsep urandom",
	"os.path":  "commonpath commonprefix isabs normpath relpath split splitext",
	"pathlib":  "",
	"platform": "machine python_implementation python_version release system",
	"pprint":   "pformat pp pprint",
	"random":   "choice choices gauss randint random randrange sample seed shuffle uniform",
	"re": `A ASCII DOTALL I IGNORECASE M MULTILINE S U UNICODE VERBOSE X compile error escape findall finditer fullmatch match
		search split sub subn`,
	"shlex":        "join quote split",
	"statistics":   "correlation fmean geometric_mean mean median median_high median_low mode pstdev pvariance quantiles stdev variance",
	"string":       "ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits printable punctuation whitespace",
	"struct":       "calcsize pack unpack unpack_from",
	"sys":          "base_prefix byteorder exit getsizeof maxsize platform prefix stderr stdin stdout version version_info",
	"textwrap":     "dedent fill indent shorten wrap",
	"time":         "ctime gmtime localtime mktime monotonic perf_counter sleep strftime strptime time time_ns",
	"tomllib":      "TOMLDecodeError load loads",
	"unicodedata":  "category east_asian_width name normalize",
	"urllib":       "",
	"urllib.parse": "parse_qs parse_qsl quote quote_plus unquote unquote_plus urlencode urljoin urlparse urlsplit",
	"zlib":         "adler32 compress crc32 decompress",
}

const (
	pureBuiltins = `abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate exit filter float format
		frozenset hash hex id int isinstance iter len list map max min next oct ord pow print quit range repr reversed round set
		slice sorted str sum tuple zip
		ArithmeticError AssertionError AttributeError BaseException BrokenPipeError EOFError Exception FileExistsError
		FileNotFoundError IOError IndexError IsADirectoryError KeyError KeyboardInterrupt LookupError
		NameError NotADirectoryError NotImplementedError OSError OverflowError PermissionError RecursionError
		RuntimeError StopIteration SystemExit TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError
		ZeroDivisionError`
)

var (
	modules, pure = listMembers()

	// exhibits may be printed and tested for, but neither called nor handed on. A SyntaxError that the code makes can name a file,
	// which the traceback quotes, and an ImportError a module, which the traceback imports. A new node of a tree takes any attribute.
	exhibits = set(`SyntaxError IndentationError TabError ImportError ModuleNotFoundError sys.path
		ast.AST ast.AnnAssign ast.Assert ast.Assign ast.AsyncFunctionDef ast.Attribute ast.Await ast.BinOp ast.BoolOp ast.Call ast.ClassDef
		ast.Compare ast.Constant ast.Dict ast.ExceptHandler ast.Expr ast.For ast.FunctionDef ast.If ast.Import ast.ImportFrom ast.Lambda
		ast.List ast.Module ast.Name ast.Pass ast.Raise ast.Return ast.Subscript ast.Try ast.Tuple ast.While ast.With`)

	// lookers are pure, and do not keep, change or hand on their arguments.
	lookers = set("all any ascii len print repr str pprint.pprint pprint.pformat")

	// methods are harmless on all data. Beware that a path is data too, and see isHarmlessCall.
	methods = set(`add append appendleft as_integer_ratio astimezone bit_count bit_length capitalize casefold center clear close
		combine count ctime date decode difference digest discard elements encode end endswith expand expandtabs extend find findall
		finditer flush from_bytes from_iterable fromhex fromisoformat fromkeys fromtimestamp fullmatch get get_opcodes getvalue group
		groupdict groups hex hexdigest index insert intersection is_absolute is_integer is_relative_to isalnum isalpha isascii isatty
		isdecimal isdigit isdisjoint isidentifier islower isnumeric isoformat isoweekday isprintable isspace issubset issuperset
		istitle isupper items join keys ljust lower lstrip maketrans match most_common move_to_end now partition pop popitem popleft
		quantize ratio raw_decode read readline readlines relative_to remove removeprefix removesuffix reverse rfind rindex rjust
		rotate rpartition rsplit rstrip search seek setdefault sort span split splitlines start startswith strftime strip strptime
		sub subn subtract swapcase symmetric_difference tell time timestamp title to_bytes today total total_seconds translate
		truncate union update upper utcfromtimestamp utcnow utcoffset values weekday write writeheader writelines writerow writerows
		zfill`)

	// fields are the other attributes of data that are data.
	fields = set(`args asname attr body buffer col_offset colno day days denominator encoding end_lineno errno fieldnames filename
		fragment func hostname hour id imag lastgroup lastindex line_num lineno major micro microsecond microseconds minor minute
		module month msg name names netloc numerator offset parent parents parts path pattern port pos query real reason scheme
		second seconds st_ctime st_mode st_mtime st_size stem strerror string suffix suffixes targets text tzinfo utc value year`)
)

var otherBuiltins = set(`aiter anext breakpoint classmethod compile copyright credits delattr dir eval exec frozendict getattr globals
	hasattr help input issubclass license locals memoryview object open property setattr staticmethod super type vars
	Ellipsis GeneratorExit NotImplemented StopAsyncIteration`)

// isBuiltin reports whether a name has a meaning before the code gives it one.
func isBuiltin(name string) bool {
	isError := strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning") || strings.HasSuffix(name, "ExceptionGroup")
	return isError || pure[name] || otherBuiltins[name]
}

func listMembers() (modules, pure map[string]bool) {
	modules, pure = map[string]bool{}, set(pureBuiltins)
	for module, names := range members {
		modules[module] = true
		for name := range strings.FieldsSeq(names) {
			pure[module+"."+name] = true
		}
	}
	return modules, pure
}
