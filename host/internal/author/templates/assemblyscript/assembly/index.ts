// The checker for __PROGRAM__. The spec runs first; this says what a table cannot.

import { Danger, Kind, known, Reply, Request, serve } from "../kit";

export function check(): i32 {
  return serve(describe);
}

function describe(request: Request, reply: Reply): void {
  const parsed = request.parsed!;
  if (parsed.verb != "deploy") return;
  for (let i = 0; i < parsed.operands.length; i++) {
    const target = parsed.operands[i];
    // A target that is not known until the command runs could be any.
    if (target.startsWith("prod") || !known(target)) {
      const id = request.id("production");
      reply.add(Kind.Service, id, "may deploy to production").danger = Danger.High;
    }
  }
}
