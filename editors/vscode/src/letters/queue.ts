/** Runs one task at a time, so that none sees another's half-done work. */
export class Queue {
  private last = Promise.resolve();

  run(task: () => Promise<void>): Promise<void> {
    const done = this.last.then(task);
    this.last = done.catch(() => {});
    return done;
  }
}
