import { Declaration, Option } from "./options";
import { Coordinator, Interceptor, Master, Serializer, Worker } from "./roles";
import { Writer } from "./writer";

/** What a worker reads. */
export enum Input {
  None,
  Lines,
  Table,
  /** A table whose label is a number. */
  TableWithNumber,
  TableWithClass,
}

/** A plugin is of each kind for which it has an object. */
export class Plugin {
  worker: Worker | null = null;
  master: Master | null = null;
  interceptor: Interceptor | null = null;
  serializer: Serializer | null = null;
  coordinator: Coordinator | null = null;

  input: Input = Input.None;
  /** Whether the table's features are standardised. */
  standardise: bool = false;
  /** The master's own default for the iteration limit. */
  iterations: i32 = 0;

  readonly options: Declaration[] = [];

  constructor(
    readonly name: string,
    readonly summary: string,
  ) {}

  int(key: string, initial: string, summary: string): Option<i64> {
    return this.option<i64>(key, "int", initial, summary);
  }

  float(key: string, initial: string, summary: string): Option<f64> {
    return this.option<f64>(key, "float", initial, summary);
  }

  bool(key: string, initial: string, summary: string): Option<bool> {
    return this.option<bool>(key, "bool", initial, summary);
  }

  text(key: string, initial: string, summary: string): Option<string> {
    return this.option<string>(key, "text", initial, summary);
  }

  list(key: string, initial: string, summary: string): Option<string[]> {
    return this.option<string[]>(key, "list", initial, summary);
  }

  /** Its value is in milliseconds. */
  duration(key: string, initial: string, summary: string): Option<i64> {
    return this.option<i64>(key, "duration", initial, summary);
  }

  /** Its value is in bytes. */
  size(key: string, initial: string, summary: string): Option<i64> {
    return this.option<i64>(key, "size", initial, summary);
  }

  private option<T>(key: string, type: string, initial: string, summary: string): Option<T> {
    const option = new Option<T>(key, type, initial, summary);
    this.options.push(option);
    return option;
  }
}

export const plugins: Plugin[] = [];

/** Adds a plugin to the module. Call it at the top level of a file. */
export function define(name: string, summary: string): Plugin {
  const plugin = new Plugin(name, summary);
  plugins.push(plugin);
  return plugin;
}

export function describe(plugin: Plugin, out: Writer): void {
  out.openMap(null).text("name", plugin.name).text("summary", plugin.summary).int("iterations", plugin.iterations);
  out.openArray("kinds");
  if (plugin.worker) out.text(null, "worker");
  if (plugin.master) out.text(null, "master");
  if (plugin.interceptor) out.text(null, "interceptor");
  if (plugin.serializer) out.text(null, "serializer");
  if (plugin.coordinator) out.text(null, "coordinator");
  out.close();
  if (plugin.input != Input.None) {
    out.openMap("input").text("form", plugin.input == Input.Lines ? "lines" : "table");
    if (plugin.input == Input.TableWithNumber) out.text("label", "number");
    if (plugin.input == Input.TableWithClass) out.text("label", "class");
    out.bool("standardise", plugin.standardise).close();
  }
  out.openArray("options");
  for (let i = 0; i < plugin.options.length; i++) plugin.options[i].describe(out);
  out.close().close();
}
