/** One line of the doctor's report. Whatever is not `ok` says what to do about it. */
export interface Checkup {
  name: string;
  /** Only `fail` changes the exit code. `skip` means that it could not be checked. */
  status: 'ok' | 'warn' | 'fail' | 'skip';
  text: string;
}

export const checkup = (name: string, status: Checkup['status'], text: string): Checkup => ({ name, status, text });
