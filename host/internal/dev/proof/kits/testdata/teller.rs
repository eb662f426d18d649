//! Asks the host, carries code, and judges the language "toy", whose text is a file to read.

use cchost_pdk::*;

checker!(check);

fn check(request: &Request, reply: &mut Reply) {
    if let Some(code) = &request.code {
        reply.effects.push(Effect {
            paths: vec![code.text.clone()],
            ..Effect::new(Kind::Read, request.id("toy"), "")
        });
        return;
    }
    let parsed = request.parsed();
    let operand = |i: usize| parsed.operands.get(i).map_or("", String::as_str);
    let (question, feared) = match parsed.verb.as_str() {
        "branch" => (Question::new(Topic::Branch, ""), operand(0)),
        "setting" => (
            Question::setting("package.json", Format::Json, &[operand(0)]),
            operand(1),
        ),
        "run" if !operand(0).is_empty() => {
            let code = Code {
                language: operand(0).into(),
                dialect: "postgres".into(),
                text: operand(1).into(),
                file: parsed.value("--file").unwrap_or_default().into(),
                from_stdin: parsed.has("--stdin"),
                ..Code::default()
            };
            reply.effects.push(Effect {
                code: Some(code),
                ..Effect::new(Kind::Exec, request.id(""), "")
            });
            return;
        }
        _ => return,
    };
    let answer = reply.ask(request, question);
    let told = match answer.status {
        Some(Status::Found) => &answer.text,
        Some(Status::Absent) => "absent",
        None => "unknown",
    };
    if told == feared {
        reply
            .effects
            .push(Effect::new(Kind::Secret, request.id(""), ""));
    }
}
