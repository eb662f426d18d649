package analysis

import (
	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/is"
)

// A scope holds the variables of a block, for all the times that it runs.
// The parser has scopes of its own, but they serve a minifier and are not exact.
type scope struct {
	parent    *scope
	variables map[string]*variable
}

type variable struct {
	cell
	// reassigned says that it can change after its declaration.
	reassigned bool
}

func (s *scope) lookup(name string) *variable {
	for ; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

// enter makes a node's scope the current one. It reports whether the scope is new, and has yet to get its names.
func (in *interpreter) enter(node any) bool {
	s, found := in.scopes[node]
	if !found {
		s = &scope{parent: in.scope}
		in.scopes[node] = s
	}
	in.scope = s
	return !found
}

// enterMethod makes a scope in which `this` is not the global object.
func (in *interpreter) enterMethod(node any) {
	in.enter(node)
	in.scope.declare("this")
}

func (in *interpreter) leave() { in.scope = in.scope.parent }

func (s *scope) declare(name string) *variable {
	if s.variables == nil {
		s.variables = map[string]*variable{}
	}
	if s.variables[name] == nil {
		s.variables[name] = &variable{}
	}
	return s.variables[name]
}

// name returns a variable's name. Some names are keywords in some places, and there V8 and the parser may differ.
func (in *interpreter) name(v *js.Var) string {
	name := string(v.Data)
	if in.checkSpelling(v.Data); is.OneOf(name, "await yield let async using arguments eval as satisfies") {
		in.doubt("the name " + name)
	}
	return name
}

// declareGlobal makes a property of the global object, as var does at the top.
// If there is one already it keeps its value, and may refuse another.
func (in *interpreter) declareGlobal(name string) *variable {
	v := in.top.declare(name)
	mayBeTaken := name[0] < 'a' || isListed(name) || is.OneOf(name, takenNames)
	if mayBeTaken && in.code.File == "" {
		in.add(&v.cell, native(name))
	}
	return v
}

// declareBlock declares what a list of statements declares for itself alone.
func (in *interpreter) declareBlock(list []js.IStmt) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *js.VarDecl:
			if s.TokenType != js.VarToken {
				eachDeclared(s.List, nil, func(name string) { in.scope.declare(name) })
			}
		case *js.ClassDecl:
			in.scope.declare(string(s.Name.Data))
		case *js.FuncDecl:
			v := in.scope.declare(string(s.Name.Data))
			if in.scope == in.top {
				v = in.declareGlobal(string(s.Name.Data))
			}
			in.add(&v.cell, in.closure(s, s.Async, &s.Params, &s.Body))
		case *js.ExportStmt:
			if declaration, ok := s.Decl.(js.IStmt); ok && !s.Default {
				in.declareBlock([]js.IStmt{declaration})
			}
		case *js.ImportStmt:
			eachImported(s, func(name, _ string) { in.scope.declare(name) })
		}
	}
}

// hoist declares each var of a function's body, at any depth.
func (in *interpreter) hoist(statements ...js.IStmt) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *js.VarDecl:
			if s.TokenType == js.VarToken {
				eachDeclared(s.List, nil, in.declareVar)
			}
		case *js.BlockStmt:
			if s != nil {
				in.hoist(s.List...)
			}
		case *js.IfStmt:
			in.hoist(s.Body, s.Else)
		case *js.WhileStmt:
			in.hoist(s.Body)
		case *js.DoWhileStmt:
			in.hoist(s.Body)
		case *js.ForStmt:
			in.hoist(asStatement(s.Init), s.Body)
		case *js.ForInStmt:
			in.hoist(asStatement(s.Init), s.Body)
		case *js.ForOfStmt:
			in.hoist(asStatement(s.Init), s.Body)
		case *js.TryStmt:
			in.hoist(s.Body, s.Catch, s.Finally)
		case *js.LabelledStmt:
			in.hoist(s.Value)
		case *js.SwitchStmt:
			for _, clause := range s.List {
				in.hoist(clause.List...)
			}
		}
	}
}

// asStatement returns the start of a loop if it declares variables.
func asStatement(start js.IExpr) js.IStmt {
	if declaration, ok := start.(*js.VarDecl); ok {
		return declaration
	}
	return nil
}

func (in *interpreter) declareVar(name string) {
	v := in.scope.declare(name)
	if in.scope == in.top {
		v = in.declareGlobal(name)
	} else if parameter := in.scope.parent.variables[name]; parameter != nil {
		v, in.scope.variables[name] = parameter, parameter // it starts with the argument
	}
	in.add(&v.cell, undefined)
	in.raise(&v.reassigned)
}

func eachDeclared(list []js.BindingElement, rest js.IBinding, visit func(name string)) {
	for _, element := range list {
		eachDeclared(nil, element.Binding, visit)
	}
	switch b := rest.(type) {
	case *js.Var:
		visit(string(b.Data))
	case *js.BindingArray:
		eachDeclared(b.List, b.Rest, visit)
	case *js.BindingObject:
		for _, item := range b.List {
			eachDeclared(nil, item.Value.Binding, visit)
		}
		if b.Rest != nil {
			visit(string(b.Rest.Data))
		}
	}
}

// eachImported visits each name that an import binds, with the member that it gets. That is "" for the whole module.
func eachImported(s *js.ImportStmt, visit func(name, member string)) {
	if s.Default != nil {
		visit(string(s.Default), "")
	}
	for _, alias := range s.List {
		switch {
		case alias.Binding == nil:
		case alias.Name == nil:
			visit(string(alias.Binding), string(alias.Binding))
		case string(alias.Name) == "*":
			visit(string(alias.Binding), "")
		default:
			visit(string(alias.Binding), string(alias.Name))
		}
	}
}
