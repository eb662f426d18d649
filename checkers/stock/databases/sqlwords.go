package databases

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
	"user current_user current_database current_schema median corr var_pop var_samp bit_and bit_or any_value div pi log2 " +
	"width_bucket to_base64 from_base64 find_in_set field elt lcase ucase mid str_to_date timediff time_to_sec " +
	"sec_to_time convert_tz utc_timestamp dayofweek dayname monthname week quarter second last_day make_date bit_length " +
	"json_value json_search json_pretty json_quote json_arrayagg json_objectagg jsonb array_position array_cat uuid gen_random_uuid"

const postgresFunctions = "to_regclass format_type obj_description col_description pg_size_pretty pg_database_size pg_relation_size " +
	"pg_total_relation_size pg_table_size pg_indexes_size pg_column_size pg_is_in_recovery pg_get_indexdef pg_get_constraintdef " +
	"pg_get_viewdef pg_get_functiondef pg_get_triggerdef pg_get_expr pg_get_userbyid pg_backend_pid pg_blocking_pids " +
	"pg_get_serial_sequence pg_get_function_arguments pg_get_function_result pg_table_is_visible pg_encoding_to_char " +
	"pg_postmaster_start_time pg_current_wal_lsn pg_wal_lsn_diff pg_last_wal_replay_lsn pg_last_xact_replay_timestamp " +
	"has_table_privilege has_schema_privilege has_database_privilege pg_has_role inet_server_addr inet_server_port " +
	"clock_timestamp date_bin make_interval timezone enum_range array_upper array_remove regexp_split_to_table " +
	"jsonb_path_query jsonb_path_exists jsonb_object_agg json_object_agg jsonb_extract_path_text json_extract_path_text " +
	"json_array_elements_text json_each_text to_tsvector to_tsquery plainto_tsquery websearch_to_tsquery ts_rank"

const bigQueryFunctions = "countif safe_cast safe_divide approx_count_distinct approx_quantiles struct qualify timestamp_sub timestamp_add " +
	"timestamp_diff timestamp_trunc timestamp_micros timestamp_millis current_timestamp current_date date_diff format_date " +
	"format_timestamp parse_date regexp_contains regexp_extract split ends_with json_extract_scalar json_query to_json_string"

// duckFunctions has the syntax that only DuckDB puts before a parenthesis, too.
const duckFunctions = "exclude columns qualify describe summarize try_cast range list first last arg_max arg_min max_by " +
	"min_by count_if quantile quantile_cont quantile_disc approx_count_distinct approx_quantile len contains ends_with " +
	"string_split str_split regexp_extract regexp_extract_all strptime try_strptime epoch epoch_ms date_diff time_bucket today " +
	"list_value list_contains list_extract list_filter list_transform list_sort list_distinct struct_pack struct_extract " +
	"json_extract_string json_structure duckdb_tables duckdb_columns duckdb_views duckdb_schemas duckdb_indexes " +
	"duckdb_constraints duckdb_databases pragma_table_info"

// sqlSecrets are the tables and columns that hold passwords.
const sqlSecrets = "pg_shadow pg_authid pg_user_mapping pg_user_mappings user_mapping_options subconninfo primary_conninfo " +
	"_pg_user_mappings pg_subscription pg_hba_file_rules pg_file_settings authentication_string slave_master_info duckdb_secrets " +
	"decrypted_secrets decrypted_secret decrypted_key password_history"

// sqliteReports are the pragmas that only report, whatever their argument.
const sqliteReports = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check " +
	"integrity_check quick_check database_list collation_list function_list module_list compile_options"

// sqliteSettings are the pragmas that only report when they have no argument.
const sqliteSettings = "user_version schema_version application_id journal_mode foreign_keys page_size page_count freelist_count " +
	"encoding synchronous auto_vacuum cache_size busy_timeout"

// postgresImpurePrefixes start the names of the stock functions of one argument that have effects.
var postgresImpurePrefixes = []string{"pg_", "lo_", "nextval", "setseed", "ts_stat", "brin_", "gin_", "dblink", "crosstab"}
