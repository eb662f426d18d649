package scripts

// sqlChanges make a statement a change wherever they stand, as in a writable CTE.
const sqlChanges = "insert update delete merge replace into create alter drop truncate grant revoke attach detach vacuum reindex"

// sqlKeywords may stand before a parenthesis without being a function: syntax and types.
const sqlKeywords = "select from where and or not in exists on using join as over filter group by having when then else case values " +
	"union all intersect except any some distinct between like ilike is limit offset lateral materialized explain " +
	"array row rollup cube sets varchar char character varying numeric decimal timestamp timestamptz interval"

// sqlFunctions change nothing and read nothing but the database, in every dialect that has them.
const sqlFunctions = "count sum total avg min max group_concat string_agg array_agg bool_and bool_or every stddev stddev_pop " +
	"stddev_samp variance percentile_cont percentile_disc mode row_number rank dense_rank percent_rank cume_dist " +
	"ntile lag lead first_value last_value nth_value cast convert coalesce nullif ifnull isnull iif if greatest least " +
	"typeof pg_typeof abs round ceil ceiling floor trunc truncate mod power pow sqrt exp ln log log10 sign random " +
	"rand length char_length character_length octet_length lower upper initcap substr substring substring_index left " +
	"right trim ltrim rtrim btrim lpad rpad replace translate reverse repeat instr position strpos locate concat " +
	"concat_ws split_part starts_with printf format quote quote_ident quote_literal hex unhex encode decode md5 sha1 " +
	"sha2 sha256 ascii chr unicode glob regexp_replace regexp_match regexp_matches regexp_like regexp_split_to_array " +
	"date time datetime julianday unixepoch strftime now age extract date_part date_trunc to_char to_date " +
	"to_timestamp to_number date_format date_add date_sub datediff timestampdiff from_unixtime unix_timestamp curdate " +
	"year month day hour minute json json_extract json_each json_tree json_type json_valid json_array json_object " +
	"json_array_length json_group_array json_group_object json_unquote json_length json_keys json_contains json_agg " +
	"jsonb_agg json_build_object jsonb_build_object json_build_array jsonb_build_array json_object_keys " +
	"jsonb_object_keys json_array_elements jsonb_array_elements jsonb_array_elements_text jsonb_array_length " +
	"jsonb_each jsonb_each_text json_typeof jsonb_typeof jsonb_pretty to_json to_jsonb row_to_json unnest " +
	"generate_series array_length cardinality array_to_string string_to_array version sqlite_version database schema " +
	"user current_user current_database current_schema to_regclass format_type obj_description col_description " +
	"pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size " +
	"pg_column_size pg_is_in_recovery pg_get_indexdef pg_get_constraintdef pg_get_viewdef pg_get_functiondef " +
	"pg_get_triggerdef pg_get_expr pg_get_userbyid pg_backend_pid pg_blocking_pids"

// sqlSecrets are PostgreSQL's tables and columns that hold passwords.
const sqlSecrets = "pg_shadow pg_authid pg_user_mapping pg_user_mappings user_mapping_options subconninfo primary_conninfo"

// sqliteReports are the pragmas that only report, whatever their argument.
const sqliteReports = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check " +
	"integrity_check quick_check database_list collation_list function_list module_list compile_options"

// sqliteSettings are the pragmas that only report when they have no argument.
const sqliteSettings = "user_version schema_version application_id journal_mode foreign_keys page_size page_count freelist_count " +
	"encoding synchronous auto_vacuum cache_size busy_timeout"

// postgresImpurePrefixes start the names of the stock functions of one argument that have effects.
var postgresImpurePrefixes = []string{"pg_", "lo_", "nextval", "setseed", "ts_stat", "brin_", "gin_", "dblink", "crosstab"}
