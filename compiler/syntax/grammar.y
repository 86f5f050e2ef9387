// The grammar of AGS Script, for both dialects. Actions only build nodes.
//
// It leaves three things to others. The scanner tells the names of types from other names. Chains
// of operators are collected flat, and TreeBuilder groups them by the dialect's precedence. Which
// qualifiers, dimensions and parameters suit which declaration is for the checker to say.

%require "3.8"
%define api.pure full
%define api.prefix {ccs_script_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {ccs::compiler::TokenSpan}
%define parse.error custom
%locations
%expect 0
%param {ccs::compiler::TokenReader& input}
%parse-param {ccs::compiler::TreeBuilder& tree}

%code requires {
#include "compiler/syntax/token.h"

namespace ccs::compiler {
class TokenReader;
class TreeBuilder;
}  // namespace ccs::compiler

// The semantic values below name the tree's types through this.
namespace ccs_tree {
using namespace ccs::compiler;
using namespace ccs::compiler::syntax;
using syntax::Parameter;  // The checker has one too.
}  // namespace ccs_tree
}

%code {
#include <array>

#include "compiler/base/limits.h"
#include "compiler/syntax/token_reader.h"
#include "compiler/syntax/tree_builder.h"

using namespace ccs_tree;

// The stacks grow in the tree's arena, so that an exception cannot leak them.
#define yyoverflow(message, states, states_size, values, values_size, spans, spans_size, capacity) \
  if (*(capacity) > kMaxParserDepth) YYNOMEM;                                                      \
  tree.double_stacks(*(capacity), *(states), *(values), *(spans))

#define YYLLOC_DEFAULT(whole, parts, count) \
  (whole) = {(count) > 0 ? (parts)[1].begin : (parts)[0].end, (parts)[count].end}

// Goes on after the statement, member or definition that starts at `span`.
#define RECOVER(span) if (!input.skip_broken(span)) YYABORT; yyclearin; yyerrok

static int ccs_script_lex(CCS_SCRIPT_STYPE* value, TokenSpan* span, TokenReader& input) {
  value->TOKEN_NAME = &input.next(*span);
  return value->TOKEN_NAME->kind;
}

static void ccs_script_error(const TokenSpan* span, TokenReader& input, TreeBuilder&, const char*) {
  input.report_overflow(*span);
}
}

%initial-action { @$ = {0, 0}; }

%token END 0 "the end of the file"
%token <const ccs_tree::Token*>
  NAME "a name"  TYPE_NAME "a type"  QUALIFIER "a qualifier"  NUMBER "a number"  TEXT "text"
  INFIX  PREFIX  STEP  UPDATE  '*'  '+'  '-'  '='
%token
  AS "'as'"  BREAK "'break'"  CASE "'case'"  CONTINUE "'continue'"  DEFAULT "'default'"  DO "'do'"
  ELSE "'else'"  ENUM "'enum'"  EXPORT "'export'"  EXTENDS "'extends'"  FALLTHROUGH "'fallthrough'"
  FOR "'for'"  IF "'if'"  NEW "'new'"  NOLOOPCHECK "'noloopcheck'"  NULL "'null'"  RETURN "'return'"
  STRUCT "'struct'"  SWITCH "'switch'"  THIS "'this'"  WHILE "'while'"  SCOPE "'::'"
  ELLIPSIS "'...'"
  DELEGATE "'delegate'"  // The scanner tells it from the name.
  STATEMENT  // Stands before each statement that is typed at a console.
  INVALID  // The scanner has reported it.

// An `else` belongs to the nearest `if`.
%precedence WITHOUT_ELSE
%precedence ELSE

%type <bool> star no_loop_check
%type <std::uint32_t> brackets chain operand prefix
%type <ccs_tree::Name> name optional_name parent
%type <ccs_tree::Qualifiers> qualifiers some_qualifiers struct_keyword
%type <ccs_tree::TypeName> type local_type
%type <ccs_tree::Definition*> definition
%type <ccs_tree::Declaration*> head declaration local_declaration variables_after_body
%type <ccs_tree::List<ccs_tree::Declaration>> members
%type <ccs_tree::Declarator*> declarator target function first_after_body enum_value
%type <ccs_tree::List<ccs_tree::Declarator>> declarators after_body enum_values enum_body exports
%type <ccs_tree::List<ccs_tree::Dimension>> dimensions sizes
%type <ccs_tree::Parameter*> parameter
%type <ccs_tree::List<ccs_tree::Parameter>> parameters some_parameters
%type <ccs_tree::Statement*> statement block for_start
%type <ccs_tree::List<ccs_tree::Statement>> statements
%type <ccs_tree::Item*> argument entry
%type <ccs_tree::List<ccs_tree::Item>> arguments argument_list entries some_entries
%type <ccs_tree::Expression*> initializer initial_value action optional_action condition expression
  optional_expression conditional operators creation postfix open_index label

%%

file:
  %empty
| file definition                               { tree.add($2); }
;

// ---- Definitions

definition:
  declaration                                   { $$ = tree.definition($1); }
| head function block                           { $$ = tree.function($1, $2, $3); }
| qualifiers STRUCT name parent ';'
    { $$ = tree.definition(Struct{$1, $3, $4, false, {}, nullptr}); }
| qualifiers STRUCT name parent '{' members '}' variables_after_body
    { $$ = tree.definition(Struct{$1, $3, $4, true, $6, tree.declared_as($8, $1, $3)}); }
| qualifiers ENUM name '{' enum_body '}' variables_after_body
    { $$ = tree.definition(Enum{$1, $3, $5, tree.declared_as($7, $1, $3)}); }
| DELEGATE head function ';'
    { $2->declarators = list_of($3); $$ = tree.definition(Delegate{$2}); }
| EXPORT exports ';'                            { $$ = tree.definition(Export{$2}); }
| STATEMENT statement                           { $$ = tree.definition($2); }
| error                                         { RECOVER(@1); $$ = tree.definition(tree.broken(input.dropped())); }
;

parent:
  %empty                                        { $$ = {}; }
| EXTENDS name                                  { $$ = $2; }
;

members:
  %empty                                        { $$ = {}; }
| members declaration                           { $$ = appended($1, $2); }
| members head function block                   { $$ = appended($1, tree.with_body($2, $3, $4)); }
| members error                                 { $$ = $1; RECOVER(@2); }
;

enum_body:
  %empty                                        { $$ = {}; }
| enum_values
| enum_values ','
;

enum_values:
  enum_value                                    { $$ = list_of($1); }
| enum_values ',' enum_value                    { $$ = appended($1, $3); }
;

enum_value:
  name initial_value                            { $$ = tree.declarator($1); $$->initializer = $2; }
;

// The first name cannot be a type's, so that a missing ';' is reported as that.
variables_after_body:
  ';'                                           { $$ = nullptr; }
| star brackets after_body ';'                  { $$ = tree.declaration({}, {{}, $1, $2, {}}, $3); }
| error                                         { $$ = nullptr; RECOVER(@1); }
;

after_body:
  first_after_body                              { $$ = list_of($1); }
| after_body ',' declarator                     { $$ = appended($1, $3); }
;

first_after_body:
  NAME dimensions initial_value
    { $$ = tree.declarator(name_of($1), $2); $$->initializer = $3; }
;

exports:
  name                                          { $$ = list_of(tree.declarator($1)); }
| exports ',' name                              { $$ = appended($1, tree.declarator($3)); }
;

// ---- Declarations

declaration:
  head declarators ';'                          { $$ = $1; $$->declarators = $2; }
;

head:
  qualifiers type no_loop_check
    { $$ = tree.declaration($1, $2, {}); $$->no_loop_check = $3; }
;

qualifiers:
  %empty                                        { $$ = {}; }
| some_qualifiers
;

some_qualifiers:
  QUALIFIER                                     { $$ = qualified({}, $1); }
| some_qualifiers QUALIFIER                     { $$ = qualified($1, $2); }
;

type:
  name star brackets                            { $$ = {$1, $2, $3, tree.range(@$)}; }
;

star:
  %empty                                        { $$ = false; }
| '*'                                           { $$ = true; }
;

brackets:
  %empty                                        { $$ = 0; }
| brackets '[' ']'                              { $$ = $1 + 1; }
;

no_loop_check:
  %empty                                        { $$ = false; }
| NOLOOPCHECK                                   { $$ = true; }
;

declarators:
  declarator                                    { $$ = list_of($1); }
| declarators ',' declarator                    { $$ = appended($1, $3); }
;

declarator:
  target initial_value                          { $$ = $1; $$->initializer = $2; }
| function
;

target:
  name dimensions                               { $$ = tree.declarator($1, $2); }
| name SCOPE name                               { $$ = tree.declarator($3); $$->owner = $1; }
;

function:
  target '(' parameters ')'
    { $$ = $1; $$->has_parameters = true; $$->parameters = $3; }
;

dimensions:
  %empty                                        { $$ = {}; }
| dimensions '[' ']'                            { $$ = appended($1, tree.dimension(nullptr, @2)); }
| sizes ']'
;

sizes:
  dimensions '[' expression                     { $$ = appended($1, tree.dimension($3, @3)); }
| sizes ',' expression                          { $$ = appended($1, tree.dimension($3, @3)); }
;

parameters:
  %empty                                        { $$ = {}; }
| some_parameters
| some_parameters ','
;

some_parameters:
  parameter                                     { $$ = list_of($1); }
| some_parameters ',' parameter                 { $$ = appended($1, $3); }
;

parameter:
  qualifiers name star optional_name dimensions initial_value
    { $$ = tree.parameter({Parameter::Kind::Normal, $1, {$2, $3, 0, $2.range}, $4, $5, $6}, @$); }
| THIS name star
    { $$ = tree.parameter({Parameter::Kind::This, {}, {$2, $3, 0, $2.range}}, @$); }
| ELLIPSIS                                      { $$ = tree.parameter({Parameter::Kind::Ellipsis}, @$); }
;

initial_value:
  %empty                                        { $$ = nullptr; }
| '=' initializer                               { $$ = $2; }
;

initializer:
  expression
| '{' entries '}'                               { $$ = tree.expression(BraceList{$2}, @$); }
;

entries:
  %empty                                        { $$ = {}; }
| some_entries
| some_entries ','
;

some_entries:
  entry                                         { $$ = list_of($1); }
| some_entries ',' entry                        { $$ = appended($1, $3); }
;

entry:
  initializer                                   { $$ = tree.item(nullptr, $1, @$); }
| label initializer                             { $$ = tree.item($1, $2, @$); }
;

label:
  expression ':'
| TYPE_NAME ':'                                 { $$ = tree.reference($1); }
;

name:
  NAME                                          { $$ = name_of($1); }
| TYPE_NAME                                     { $$ = name_of($1); }
;

optional_name:
  %empty                                        { $$ = {}; }
| name
;

// ---- Statements

block:
  '{' statements '}'                            { $$ = tree.statement(Block{$2}, @$); }
;

statements:
  %empty                                        { $$ = {}; }
| statements statement                          { $$ = appended($1, $2); }
;

statement:
  block
| local_declaration ';'                         { $$ = tree.statement(LocalDeclaration{$1}, @$); }
| struct_keyword name parent '{' members '}' ';'
    { $$ = tree.local_struct(Struct{$1, $2, $3, true, $5, nullptr}, {@$.begin, @2.end}); }
| action ';'                                    { $$ = tree.statement(Evaluation{$1}, @$); }
| IF condition statement %prec WITHOUT_ELSE     { $$ = tree.statement(If{$2, $3, nullptr}, @$); }
| IF condition statement ELSE statement         { $$ = tree.statement(If{$2, $3, $5}, @$); }
| WHILE condition statement                     { $$ = tree.statement(While{$2, $3}, @$); }
| DO statement WHILE condition ';'              { $$ = tree.statement(Do{$2, $4}, @$); }
| DO statement error                            { RECOVER(@1); $$ = tree.broken_statement(@$, input.dropped()); }
| FOR '(' for_start ';' optional_expression ';' optional_action ')' statement
                                                { $$ = tree.statement(For{$3, $5, $7, $9}, @$); }
| SWITCH condition '{' statements '}'           { $$ = tree.statement(Switch{$2, $4}, @$); }
| EXPORT exports ';'                            { $$ = tree.statement(Export{$2}, @$); }
| CASE expression ':'                           { $$ = tree.statement(Case{$2}, @$); }
| DEFAULT ':'                                   { $$ = tree.statement(Case{nullptr}, @$); }
| FALLTHROUGH ';'                               { $$ = tree.statement(Fallthrough{}, @$); }
| BREAK ';'                                     { $$ = tree.statement(Break{}, @$); }
| CONTINUE ';'                                  { $$ = tree.statement(Continue{}, @$); }
| RETURN optional_expression ';'                { $$ = tree.statement(Return{$2}, @$); }
| error                                         { RECOVER(@1); $$ = tree.broken_statement(@$, input.dropped()); }
;

struct_keyword:
  STRUCT                                        { $$ = {}; }
| some_qualifiers STRUCT
;

local_declaration:
  local_type declarators                        { $$ = tree.declaration({}, $1, $2); }
| some_qualifiers type declarators              { $$ = tree.declaration($1, $2, $3); }
;

// A name before a name must be meant as a type, so it is reported as an unknown one.
local_type:
  TYPE_NAME star brackets                       { $$ = {name_of($1), $2, $3, tree.range(@$)}; }
| NAME                                          { $$ = {name_of($1), false, 0, tree.range(@$)}; }
;

for_start:
  %empty                                        { $$ = nullptr; }
| local_declaration                             { $$ = tree.statement(LocalDeclaration{$1}, @$); }
| action                                        { $$ = tree.statement(Evaluation{$1}, @$); }
;

condition:
  '(' expression ')'                            { $$ = $2; }
;

action:
  expression
| expression '=' expression                     { $$ = tree.assignment($1, $2, $3); }
| expression UPDATE expression                  { $$ = tree.assignment($1, $2, $3); }
;

optional_action:
  %empty                                        { $$ = nullptr; }
| action
;

// ---- Expressions

optional_expression:
  %empty                                        { $$ = nullptr; }
| expression
;

expression:
  conditional
| expression AS type                            { $$ = tree.expression(Cast{$1, tree.keep($3)}, @$); }
;

// It groups to the left, as in AGS.
conditional:
  operators
| conditional '?' optional_expression ':' operators
                                                { $$ = tree.expression(Conditional{$1, $3, $5}, @$); }
;

operators:
  chain                                         { $$ = tree.group_chain($1); }
;

// The value of these is the position in the builder's list at which they start.
chain:
  operand
| chain infix operand
;

operand:
  postfix                                       { $$ = tree.add_operand($1); }
| creation                                      { $$ = tree.add_operand($1); }
| prefix operand
;

infix:
  INFIX                                         { tree.add_operator($1->op, $1); }
| '*'                                           { tree.add_operator($1->op, $1); }
| '+'                                           { tree.add_operator($1->op, $1); }
| '-'                                           { tree.add_operator($1->op, $1); }
;

prefix:
  PREFIX                                        { $$ = tree.add_operator($1->op, $1); }
| STEP                                          { $$ = tree.add_operator($1->op, $1); }
| '+'                                           { $$ = tree.add_operator(Operator::Plus, $1); }
| '-'                                           { $$ = tree.add_operator(Operator::Negate, $1); }
;

creation:
  NEW name                                      { $$ = tree.expression(NewObject{$2, nullptr}, @$); }
| NEW name arguments                            { $$ = tree.expression(NewObject{$2, tree.keep($3)}, @$); }
| NEW name '[' expression ']' brackets
    { $$ = tree.expression(NewArray{tree.keep(TypeName{$2, false, $6, $2.range}), $4}, @$); }
;

postfix:
  NAME                                          { $$ = tree.reference($1); }
| NUMBER                                        { $$ = tree.expression($1->number, @$); }
| TEXT                                          { $$ = tree.expression(Text{*$1->text}, @$); }
| NULL                                          { $$ = tree.expression(Null{}, @$); }
| THIS                                          { $$ = tree.expression(This{}, @$); }
| '(' expression ')'                            { $$ = tree.parenthesized($2, @$); }
| TYPE_NAME '.' name                            { $$ = tree.expression(Member{tree.reference($1), $3}, @$); }
| postfix '.' name                              { $$ = tree.expression(Member{$1, $3}, @$); }
| postfix arguments                             { $$ = tree.expression(Call{$1, $2}, @$); }
| postfix STEP                                  { $$ = tree.expression(Unary{$2->op, true, $1}, @$); }
| open_index ']'                                { $$ = $1; $$->range = tree.range(@$); }
;

// `a[i, j]` is `a[i][j]`.
open_index:
  postfix '[' expression                        { $$ = tree.expression(Index{$1, $3, false}, @$); }
| open_index ',' expression                     { $$ = tree.expression(Index{$1, $3, true}, @$); }
;

arguments:
  '(' argument_list ')'                         { $$ = without_empty_call($2); }
;

argument_list:
  argument                                      { $$ = list_of($1); }
| argument_list ',' argument                    { $$ = appended($1, $3); }
;

// A type on its own is for `f(void)`.
argument:
  optional_expression                           { $$ = tree.item(nullptr, $1, @$); }
| label expression                              { $$ = tree.item($1, $2, @$); }
| TYPE_NAME                                     { $$ = tree.item(nullptr, tree.reference($1), @$); }
;

%%

static int yyreport_syntax_error(const yypcontext_t* context, TokenReader& input, TreeBuilder&) {
  std::array<yysymbol_kind_t, YYNTOKENS> kinds{};
  const int count = yypcontext_expected_tokens(context, kinds.data(), YYNTOKENS);
  std::vector<std::string_view> expected;
  for (const yysymbol_kind_t kind : std::span(kinds.data(), static_cast<std::size_t>(count))) {
    expected.emplace_back(yysymbol_name(kind));
  }
  input.report_unexpected(*yypcontext_location(context), expected);
  return 0;
}
