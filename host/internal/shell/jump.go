package shell

func (in *interp) leave(c *builtinCall) outcome {
	kind, sure := exits, true
	if c.name == "return" {
		// Outside a function, zsh exits and bash goes on.
		if sure = in.frame != nil; sure {
			kind = returns
		}
	}
	if len(c.args) > 1 || !c.args.exact() || len(c.args) == 1 && !isDigits(c.args[0].text) {
		sure = false
		in.jump(aborts)
		if in.dialect == zsh && (len(c.args) > 1 || c.args[0].text != "") { // it evaluates the argument
			c.notUnderstood("a status that may not be a number")
		}
	}
	if in.jump(kind); sure {
		return outcome{}
	}
	return in.done()
}

func (in *interp) leaveLoop(c *builtinCall) outcome {
	kind := breaks
	if c.name == "continue" {
		kind = continues
	}
	if len(c.args) > 0 || in.loops == 0 {
		kind = leavesLoops
		in.jump(aborts)
	}
	if len(c.args) > 0 && (!c.args.known() || !isDigits(c.args[0].text)) {
		c.notUnderstood("a count that may not be a number")
	}
	if in.jump(kind); kind == leavesLoops {
		return in.done()
	}
	return outcome{}
}
