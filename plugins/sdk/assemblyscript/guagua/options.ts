import { Value } from "./value";
import { Writer } from "./writer";

/** What options of every type have in common. */
export abstract class Declaration {
  protected least: string = "";
  protected most: string = "";
  protected choices: string[] = [];

  constructor(
    readonly key: string,
    private readonly type: string,
    private readonly initial: string,
    private readonly summary: string,
  ) {}

  describe(out: Writer): void {
    out.openMap(null).text("key", this.key).text("type", this.type).text("default", this.initial);
    out.text("summary", this.summary).texts("choices", this.choices);
    if (this.least != "") out.text("min", this.least);
    if (this.most != "") out.text("max", this.most);
    out.close();
  }

  abstract set(setting: Value): void;
}

/** A setting. Its default and bounds are written as a user would write them. */
export class Option<T> extends Declaration {
  /** Holds the value, once there is one. */
  private readonly box: T[] = [];

  get value(): T {
    if (this.box.length == 0) throw new Error(`option ${this.key} has no value until its own plugin starts`);
    return this.box[0];
  }

  atLeast(bound: string): Option<T> {
    this.least = bound;
    return this;
  }

  atMost(bound: string): Option<T> {
    this.most = bound;
    return this;
  }

  oneOf(choices: string[]): Option<T> {
    this.choices = choices;
    return this;
  }

  set(setting: Value): void {
    if (isBoolean<T>()) this.box.push(setting.bool());
    else if (isInteger<T>()) this.box.push(setting.int());
    else if (isFloat<T>()) this.box.push(setting.float());
    else if (isString<T>()) this.box.push(setting.text());
    else this.box.push(setting.texts());
  }
}
