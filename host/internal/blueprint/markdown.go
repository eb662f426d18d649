package blueprint

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Marker, on a block's opening fence, says that it is not to be vouched for.
const Marker = "no-blueprint"

var shellTags = []string{"bash", "sh", "zsh", "fish", "shell"}

// A Block is fenced shell text.
type Block struct {
	// File is relative to the plugin, and Line is that of the opening fence.
	File   string
	Line   int
	Text   string
	Marked bool
}

// Source is where the block stands.
func (b Block) Source() string { return b.File + ":" + strconv.Itoa(b.Line) }

// Digest is the block's key in a manifest.
func (b Block) Digest() string {
	normal, _ := normalise(b.Text)
	return digest(normal)
}

// blocksOf returns the shell blocks of a Markdown file that hold a command.
func blocksOf(file string, markdown []byte) (blocks []Block) {
	source := []byte(lineEnds.Replace(strings.ToValidUTF8(strings.TrimPrefix(string(markdown), "\ufeff"), "\ufffd")))
	fences := &fenceParser{BlockParser: parser.NewFencedCodeBlockParser()}
	// These are CommonMark's block parsers, in its order.
	parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1),
		util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized[parser.BlockParser](shallowParser{parser.NewListParser()}, 3),
		util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5),
		util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized[parser.BlockParser](fences, 7),
		util.Prioritized[parser.BlockParser](shallowParser{parser.NewBlockquoteParser()}, 8),
		util.Prioritized[parser.BlockParser](commentParser{parser.NewHTMLBlockParser()}, 9),
		util.Prioritized(parser.NewParagraphParser(), 10),
	)).Parse(source)

	line, counted := 1, 0
	for _, fence := range fences.closed {
		if fence.Info.IsEmpty() {
			continue
		}
		line, counted = line+bytes.Count(source[counted:fence.Info.Index().Start], []byte("\n")), fence.Info.Index().Start
		words := strings.FieldsFunc(strings.ToLower(fence.Info.Str(source)), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.+-", r)
		})
		block := Block{file, line, string(fence.Value.Bytes(source)), slices.Contains(words, Marker)}
		if normal, _ := normalise(block.Text); normal != "" && len(words) > 0 && slices.Contains(shellTags, words[0]) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// fenceParser notes the blocks that have a closing fence. In one without, the author's prose would count as code.
type fenceParser struct {
	parser.BlockParser
	closed []*ast.CodeBlock
}

func (p *fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state := p.BlockParser.Continue(node, reader, pc)
	if state == parser.Close {
		p.closed = append(p.closed, node.(*ast.CodeBlock))
	}
	return state
}

// commentParser takes only comments for HTML. Skills use tags such as <workflow> as
// headings, and CommonMark would let one swallow the fence that follows it.
type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// shallowParser ends the nesting of lists and quotes at some depth, because each level reads the whole line again.
type shallowParser struct{ parser.BlockParser }

const maxNesting = 64

func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > maxNesting {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
