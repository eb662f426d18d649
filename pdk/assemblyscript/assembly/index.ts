// The kit for writing a cchost checker in AssemblyScript.
//
// A checker gets one invocation of a program, a Request, and says what it would do, as the
// effects of a Reply. The host runs the program's spec first, calls the checker once for each
// way of reading the arguments, and adds its effects to the spec's.
//
//   export function check(): i32 {
//     return serve((request, reply) => {
//       if (request.parsed!.values("--env").includes("production")) {
//         reply.add(Kind.Service, request.id("production"), "deploys").danger = Danger.High;
//       }
//     });
//   }
//
// Parts of an argument may be unknown: see hole.ts.

import { input, output } from "./extism";
import { encode, Reader } from "./json";
import { Kind, Reply } from "./reply";
import { ABI, Request } from "./request";

export * from "./code";
export * from "./hole";
export * from "./question";
export * from "./reply";
export * from "./request";

/** Answers the host's call. The module's `check` export returns what this does. */
export function serve(check: (request: Request, reply: Reply) => void): i32 {
  const request = new Reader(input()).object<Request>();
  const isSpoken = request.abi >= 1 && request.abi <= ABI;
  if (!isSpoken) throw new Error("the request is of another ABI version");
  const reply = new Reply();
  reply.abi = request.abi;
  check(request, reply);
  if (reply.effects.length == 0) {
    // Silence leaves the word to the spec. With no spec, it must not pass for harmless.
    if (request.parsed) reply.add(Kind.Compute, request.id());
    else reply.add(Kind.Unknown, request.id(), "these arguments");
  }
  output(encode(reply));
  return 0;
}
