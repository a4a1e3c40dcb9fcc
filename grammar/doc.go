// Package grammar parses and prints Latch scripts. It knows every game's syntax,
// and no game's rules.
//
// Start with [ReadFile] and [ParseScript], which give a [File] of typed
// statements such as [DoorDecl] and [TakeCmd]. [Block.All] lists them, and
// [Format] prints them in canonical form. An editor can use [Scan] for colours
// and [Language.Next] for completion. To play a script, use package interp.
//
// # The grammar
//
// The statement types are the grammar: their `parser` tags are read by
// [participle]. The statements that every game has are in shared.go, and each
// game's are in a file named after it. docs/grammar.ebnf is generated from them.
// A `names` tag says what kind of name a field holds, for completion.
//
// A script goes through three steps:
//
//   - scan.go turns text into tokens.
//   - cut.go groups the tokens into statements, and parse.go nests those in blocks.
//   - language.go picks a statement's type by its first word, and template.go
//     has participle parse it.
//
// # Names that only the level knows
//
// A level can add commands of its own, as macros and actions, and they may be
// declared in another file. So a statement that fits none of the game's forms is
// kept as a [Call]. And a level's own command wins even over a form that fits:
// if an action is named "go west", that is what the [GoCmd] "go west" means.
// Package interp decides this from [File.Words]. A few keywords, such as "once",
// also give way to a level's item or flag of that name: see [Parser.LearnNames].
//
// [participle]: https://github.com/alecthomas/participle
package grammar
