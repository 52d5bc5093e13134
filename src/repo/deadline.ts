class OutOfTime extends Error {}

/** The moment at which a search stops and goes on with what it has found. */
export class Deadline {
  readonly #endsAt: number;

  constructor(milliseconds: number) {
    this.#endsAt = Date.now() + milliseconds;
  }

  /** Called between small steps of work that runs under `finishes`. */
  check(): void {
    if (Date.now() >= this.#endsAt) throw new OutOfTime();
  }

  /** Whether the work ended in time. Work that still waits for a download is left to stop at its next check. */
  async finishes(work: () => Promise<unknown>): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    try {
      this.check();
      await new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(new OutOfTime()), Math.min(this.#endsAt - Date.now(), 2 ** 31 - 1));
        work().then(resolve, reject);
      });
      return true;
    } catch (error) {
      if (error instanceof OutOfTime) return false;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Time that several searches share. What passes between them, as in waiting for a model, does not count. */
export class TimeAllowance {
  #milliseconds: number;

  constructor(milliseconds: number) {
    this.#milliseconds = milliseconds;
  }

  /** Gives a search a share of what is left. */
  async spend<Result>(share: number, search: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    const start = Date.now();
    const result = await search(new Deadline(this.#milliseconds * share));
    this.#milliseconds -= Date.now() - start;
    return result;
  }
}
