// Asks the host, carries code, and judges the language "toy", whose text is a file to read.

import { Format, Kind, Question, Reply, Request, serve, Status, Topic } from "../kit";

export function check(): i32 {
  return serve(describe);
}

function describe(request: Request, reply: Reply): void {
  const code = request.code;
  if (code) {
    reply.add(Kind.Read, request.id("toy")).paths = [code.text];
    return;
  }
  const parsed = request.parsed!;
  const operands = parsed.operands.concat(["", ""]);
  if (parsed.verb == "branch") {
    fear(request, reply, { topic: Topic.Branch }, operands[0]);
  } else if (parsed.verb == "setting") {
    const key = [operands[0]];
    const path = "package.json";
    fear(request, reply, { topic: Topic.Setting, path, format: Format.Json, key }, operands[1]);
  } else if (parsed.verb == "run" && operands[0] != "") {
    reply.add(Kind.Exec, request.id()).code = {
      language: operands[0],
      dialect: "postgres",
      text: operands[1],
      file: parsed.values("--file").join(""),
      fromStdin: parsed.has("--stdin"),
    };
  }
}

function fear(request: Request, reply: Reply, question: Question, feared: string): void {
  const answer = reply.ask(request, question);
  let told = answer.status == Status.Found ? answer.text : answer.status;
  if (answer.status == "") told = "unknown";
  if (told == feared) reply.add(Kind.Secret, request.id());
}
