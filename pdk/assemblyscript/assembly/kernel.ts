// The few calls into Extism's kernel that a checker needs. They have a file of their own
// because TypeScript's tools cannot parse a decorator on a function.

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "input_length")
export declare function inputLength(): u64;

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "input_load_u64")
export declare function inputLoad(offset: u64): u64;

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "alloc")
export declare function alloc(size: u64): u64;

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "store_u64")
export declare function blockStore(address: u64, value: u64): void;

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "output_set")
export declare function outputSet(block: u64, size: u64): void;

// @ts-expect-error: an AssemblyScript decorator
@external("extism:host/env", "error_set")
export declare function errorSet(block: u64): void;
