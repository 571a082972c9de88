import { dirname, join, relative, resolve } from 'node:path';
import { runInNewContext } from 'node:vm';
import { convertPathToPattern, globSync } from 'tinyglobby';
import * as z from 'zod';
import { describeIssue } from '../plumbing/read-json.js';
import { withSlashes } from './assets.js';
import type { Project } from './project.js';

const callSchema = z.object({
  patterns: z.array(z.string()),
  options: z.strictObject({
    eager: z.boolean().optional(),
    import: z.string().optional(),
    query: z
      .union([z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))])
      .optional(),
    as: z.string().optional(),
    base: z.string().optional(),
    exhaustive: z.boolean().optional(),
    caseSensitive: z.boolean().optional(),
  }),
});
type Call = z.infer<typeof callSchema>;

function callOf(argumentsCode: string): Call {
  let values: unknown[];
  try {
    values = JSON.parse(runInNewContext(`JSON.stringify([${argumentsCode}])`));
  } catch {
    throw new Error('its arguments must be literals');
  }
  const call = { patterns: [values[0]].flat(), options: values[1] ?? {} };
  const { data, error } = callSchema.safeParse(call, { reportInput: true });
  if (error) throw new Error(describeIssue(error));
  return data;
}

function queryOf({ query, as }: Call['options']): string {
  const text = typeof query === 'object' ? `${new URLSearchParams(query as never)}` : (query ?? as);
  return text ? text.replace(/^\??/, '?') : '';
}

function filesOf({ patterns, options }: Call, base: string, importer: string, project: Project) {
  const search = (pattern: string) => {
    const [, start, rest] = /^((?:[^*?[{(]*\/)?)(.*)$/s.exec(pattern) as string[];
    const isRelative = /^\.\.?\//.test(start);
    let folder = isRelative ? resolve(base, start) : start && project.folderOf(start, importer);
    if (pattern.startsWith('**')) folder = project.root;
    if (!folder) throw new Error(`"${pattern}" must start with "/", "./" or an alias`);
    return { folder, rest };
  };
  const excluded = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => {
      if (pattern.startsWith('!**')) return pattern.slice(1);
      const { folder, rest } = search(pattern.slice(1));
      return `${convertPathToPattern(folder)}/${rest}`;
    });
  const files = patterns
    .filter((pattern) => !pattern.startsWith('!'))
    .map(search)
    .flatMap(({ folder, rest }) =>
      globSync(rest, {
        cwd: folder,
        absolute: true,
        dot: options.exhaustive ?? false,
        caseSensitiveMatch: options.caseSensitive ?? true,
        expandDirectories: false,
        ignore: options.exhaustive ? excluded : [...excluded, '**/node_modules/**'],
      }),
    );
  return [...new Set(files)].filter((file) => file !== withSlashes(importer)).sort();
}

/**
 * One line of code that declares the function `name`, which returns what Vite gives for
 * `import.meta.glob` with these arguments.
 */
export function globFunction(
  name: string,
  argumentsCode: string,
  importer: string,
  project: Project,
): string {
  const quote = JSON.stringify;
  const call = callOf(argumentsCode);
  const { base = './', eager, as } = call.options;
  const baseFolder = join(base.startsWith('/') ? project.root : dirname(importer), base);
  const isRelative = call.options.base || call.patterns.every((pattern) => /^[.!]/.test(pattern));
  const member = call.options.import ?? (as === 'raw' || as === 'url' ? 'default' : '*');
  const imports: string[] = [];
  const entries = filesOf(call, baseFolder, importer, project).map((file, index) => {
    const way = withSlashes(relative(isRelative ? baseFolder : project.root, file));
    const key = quote(way.startsWith('../') ? way : `${isRelative ? '.' : ''}/${way}`);
    const source = quote(file + queryOf(call.options));
    if (!eager) {
      const pick = member === '*' ? '' : `.then((module) => module[${quote(member)}])`;
      return `${key}: () => import(${source})${pick}`;
    }
    const local = `${name}_${index}`;
    const clause = member === '*' ? `* as ${local}` : `{ ${quote(member)} as ${local} }`;
    imports.push(`import ${clause} from ${source};`);
    return `${key}: ${local}`;
  });
  return `${imports.join(' ')} function ${name}() { return { ${entries.join()} }; }`;
}
