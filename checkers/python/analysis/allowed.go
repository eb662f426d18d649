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
	"__future__":  "annotations",
	"ast":         "dump get_docstring iter_child_nodes literal_eval unparse walk",
	"base64":      "b16decode b16encode b32decode b32encode b64decode b64encode b85decode b85encode urlsafe_b64decode urlsafe_b64encode",
	"binascii":    "crc32 hexlify unhexlify",
	"bisect":      "bisect bisect_left bisect_right insort",
	"calendar":    "day_abbr day_name isleap month month_abbr month_name monthrange timegm weekday",
	"codecs":      "decode encode",
	"colorsys":    "hls_to_rgb hsv_to_rgb rgb_to_hls rgb_to_hsv",
	"collections": "Counter OrderedDict defaultdict deque",
	"contextlib":  "suppress",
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
	"hashlib":     "blake2b blake2s md5 new sha1 sha224 sha256 sha384 sha3_256 sha512",
	"heapq":       "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
	"hmac":        "compare_digest digest new",
	"html":        "escape unescape",
	"io":          "BytesIO StringIO TextIOWrapper",
	"ipaddress":   "ip_address ip_network",
	"itertools": `accumulate batched chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse groupby
		islice pairwise permutations product repeat starmap takewhile tee zip_longest`,
	"json":         "JSONDecodeError JSONDecoder dump dumps load loads",
	"json.decoder": "JSONDecodeError",
	"math": `acos asin atan atan2 cbrt ceil comb copysign cos cosh degrees dist e erf erfc exp expm1 fabs factorial floor fmod frexp fsum
		gamma gcd hypot inf isclose isfinite isinf isnan isqrt lcm ldexp lgamma log log10 log1p log2 modf nan nextafter perm pi pow prod
		radians remainder sin sinh sqrt tan tanh tau trunc ulp`,
	"operator": "add and_ itemgetter mul or_ sub truediv xor",
	"os":       "F_OK R_OK W_OK X_OK cpu_count devnull geteuid getgid getpid getuid linesep name pathsep uname urandom",
	"os.path":  "commonpath commonprefix isabs normpath relpath split splitext",
	"pathlib":  "PurePath PurePosixPath",
	"platform": "machine node python_implementation python_version python_version_tuple release system",
	"pprint":   "pformat pp pprint",
	"random":   "Random choice choices expovariate gauss getrandbits randint random randrange sample seed shuffle uniform",
	"re": `A ASCII DOTALL I IGNORECASE M MULTILINE S U UNICODE VERBOSE X compile error escape findall finditer fullmatch match
		search split sub subn`,
	"secrets": "choice randbelow token_bytes token_hex token_urlsafe",
	"shutil":  "disk_usage get_terminal_size which",
	"shlex":   "join quote split",
	"stat":    "S_IMODE S_ISDIR S_ISLNK S_ISREG S_IXUSR filemode",
	"statistics": `NormalDist correlation covariance fmean geometric_mean harmonic_mean linear_regression mean median median_high median_low
		mode multimode pstdev pvariance quantiles stdev variance`,
	"string": "Template ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits printable punctuation whitespace",
	"struct": "calcsize pack unpack unpack_from",
	"sys": `base_prefix byteorder exit float_info getdefaultencoding getfilesystemencoding getrecursionlimit getsizeof maxsize platform
		prefix setrecursionlimit stderr stdin stdout version version_info`,
	"textwrap":              "dedent fill indent shorten wrap",
	"time":                  "ctime gmtime localtime mktime monotonic perf_counter process_time sleep strftime strptime time time_ns tzname",
	"tomllib":               "TOMLDecodeError load loads",
	"traceback":             "format_exc print_exc",
	"typing":                "Any Callable Dict Iterable Iterator List Optional Set Tuple Union",
	"unicodedata":           "category combining east_asian_width lookup name normalize",
	"urllib":                "",
	"urllib.parse":          "parse_qs parse_qsl quote quote_plus unquote unquote_plus urlencode urljoin urlparse urlsplit",
	"uuid":                  "NAMESPACE_DNS NAMESPACE_URL UUID uuid4 uuid5",
	"xml":                   "",
	"xml.etree":             "",
	"xml.etree.ElementTree": "ParseError fromstring tostring",
	"zlib":                  "adler32 compress crc32 decompress",
}

const (
	pureBuiltins = `abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate exit filter float format
		frozenset hash hex id input int isinstance iter len list map max min next oct ord pow print quit range repr reversed round set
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
	lookers = set("all any ascii print repr str pprint.pprint pprint.pformat")

	// methods are harmless on all data. Beware that a path is data too, and see isHarmlessCall.
	methods = set(`add append appendleft as_integer_ratio astimezone bit_count bit_length capitalize casefold cdf center choice
		clear close combine conjugate count ctime date decode difference difference_update digest discard elements encode end
		endswith expand expandtabs extend find find_longest_match findall finditer findtext flush from_bytes from_iterable fromhex
		fromisoformat fromkeys fromordinal fromtimestamp fullmatch gauss get get_matching_blocks get_opcodes geturl getvalue group
		groupdict groups hex hexdigest hosts index insert intersection intersection_update inv_cdf is_absolute is_integer
		is_relative_to isalnum isalpha isascii isatty isdecimal isdigit isdisjoint isidentifier islower isnumeric isocalendar
		isoformat isoweekday isprintable isspace issubset issuperset istitle isupper items iter itertext join keys limit_denominator
		ljust lower lstrip maketrans match most_common move_to_end now partition pop popitem popleft quantize quick_ratio randint
		random ratio raw_decode read readline readlines reconfigure relative_to remove removeprefix removesuffix reverse rfind rindex
		rjust rotate rpartition rsplit rstrip sample search seek setdefault shuffle sort span split splitlines sqrt start startswith
		strftime strip strptime sub subn substitute subtract swapcase symmetric_difference symmetric_difference_update tell time
		timestamp timetuple title to_bytes today toordinal total total_seconds translate truncate uniform union update upper
		utcfromtimestamp utcnow utcoffset values weekday write writeheader writelines writerow writerows zfill`)

	// fields are the other attributes of data that are data.
	fields = set(`args asname attr attrib body broadcast_address buffer col_offset colno day days decorator_list denominator doc
		encoding end_lineno errno fieldnames filename flags fragment free func hostname hour id imag intercept is_private lastgroup
		lastindex line_num lineno major max micro microsecond microseconds min minor minute module month msg name names netloc
		netmask network_address num_addresses numerator offset params parent parents parts path pattern port pos prefixlen query real
		reason scheme second seconds slope st_atime st_ctime st_gid st_ino st_mode st_mtime st_mtime_ns st_nlink st_size st_uid stem
		strerror string suffix suffixes tag tail targets text tm_hour tm_mday tm_min tm_mon tm_sec tm_wday tm_yday tm_year tzinfo
		used utc value week year`)
)

var otherBuiltins = set(`aiter anext breakpoint classmethod compile copyright credits delattr dir eval exec frozendict getattr globals
	hasattr help issubclass license locals memoryview object open property setattr staticmethod super type vars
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
