// Lists what a program can rely on in a package's declarations, and in all that they expose: one fact to a line.
import { dirname } from "node:path";
import ts from "typescript";

const DUTY = ": programs must give ";

const printer = ts.createPrinter({ removeComments: true });

const print = (node: ts.Node) =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/import\("[^"]*"\)\.|^export |declare |;$/g, "")
    .replace(/\s+/g, " ");

const isPublic = (member: ts.NamedDeclaration) =>
  !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private) &&
  !(member.name && ts.isPrivateIdentifier(member.name));

/** `supplied` names the types that programs make themselves, and that may therefore gain only optional members. */
export function signatures(entry: string, supplied: readonly string[]): string[] {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const lines = new Set<string>();
  const seen = new Set<ts.Node>();

  function follow(symbol: ts.Symbol | undefined): void {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target?.declarations ?? []) {
      const file = declaration.getSourceFile();
      const isOurs = file.fileName.startsWith(dirname(entry)) && !file.fileName.includes("/gen/");
      const isTopLevel = declaration.parent === file || ts.isVariableDeclaration(declaration);
      if (target && isOurs && isTopLevel && !seen.has(declaration)) {
        seen.add(declaration);
        list(target.name, declaration);
      }
    }
  }

  function followNames(node: ts.Node): void {
    if (ts.isIdentifier(node)) follow(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, followNames);
  }

  function add(name: string, node: ts.Node): void {
    lines.add(`${name}: ${print(node)}`);
    followNames(node);
  }

  function addMembers(name: string, members: readonly (ts.ClassElement | ts.TypeElement)[]): void {
    for (const member of members.filter(isPublic)) {
      add(name, member);
      const isOptional = "questionToken" in member && member.questionToken !== undefined;
      if (supplied.includes(name) && member.name && !isOptional) lines.add(name + DUTY + print(member.name));
    }
  }

  function list(name: string, declaration: ts.Declaration): void {
    if (ts.isClassDeclaration(declaration) || ts.isInterfaceDeclaration(declaration)) {
      [...(declaration.typeParameters ?? []), ...(declaration.heritageClauses ?? [])].forEach((n) => add(name, n));
      addMembers(name, declaration.members);
      return;
    }
    // A set of names may grow, so each has a line of its own.
    const type = checker.getTypeAtLocation(declaration);
    const choices = checker.isTupleType(type) ? checker.getTypeArguments(type as ts.TypeReference) : undefined;
    const names = choices ?? (type.isUnion() ? type.types : [type]);
    if (names.every((choice) => choice.isStringLiteral())) {
      for (const choice of names) lines.add(`${name}: has "${choice.value}"`);
    } else if (ts.isTypeAliasDeclaration(declaration)) {
      declaration.typeParameters?.forEach((parameter) => add(name, parameter));
      for (const part of ts.isIntersectionTypeNode(declaration.type) ? declaration.type.types : [declaration.type]) {
        if (ts.isTypeLiteralNode(part)) addMembers(name, part.members);
        else add(name, part);
      }
    } else {
      add(name, declaration);
    }
  }

  const source = program.getSourceFile(entry);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${entry} is not built`);
  for (const symbol of checker.getExportsOfModule(module)) {
    lines.add(`${symbol.name}: exported`);
    if (!symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration)) {
      lines.add(`${symbol.name}: exported as a value`);
    }
    follow(symbol);
  }
  return [...lines].sort();
}

/** What was there and is gone, and what those who make an old type would now have to give. */
export function breaks(before: readonly string[], now: readonly string[]): string[] {
  const typeOf = (line: string) => line.slice(0, line.indexOf(":"));
  const oldTypes = new Set(before.map(typeOf));
  return [
    ...before.filter((line) => !line.includes(DUTY) && !now.includes(line)).map((line) => `gone: ${line}`),
    ...now
      .filter((line) => line.includes(DUTY) && !before.includes(line) && oldTypes.has(typeOf(line)))
      .map((line) => `new: ${line}`),
  ];
}
