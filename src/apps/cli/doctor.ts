import { terminalSafe } from '../../core/plain-text.js';
import { count } from '../../core/text.js';
import { secretsOf } from '../../review/setup.js';
import { redactor } from '../../secrets/redact.js';
import { diagnose } from '../doctor/doctor.js';
import { EXIT, type Io } from './io.js';
import { type HostFlags, modelAccess, type SettingsOptions } from './options.js';
import { openProject } from './project.js';
import { connect } from './pull-request.js';

export async function doctor(options: SettingsOptions & HostFlags, io: Io): Promise<void> {
  const redact = redactor(secretsOf(io));
  const hasToken = Boolean(io.env.GITHUB_TOKEN || io.env.GH_TOKEN);
  const results = diagnose({
    cwd: io.cwd,
    access: modelAccess(options, io),
    openProject: () => openProject(options, io),
    connect: hasToken ? async () => (await connect(options, io)).host : undefined,
  });
  let failures = 0;
  for await (const { name, status, text } of results) {
    if (status === 'fail') failures++;
    io.print(`${status.padEnd(4)}  ${name}: ${terminalSafe(await redact(text))}`);
  }
  io.print(failures > 0 ? `\n${count(failures, 'check')} failed.` : '\nNo check failed.');
  io.exitWith(failures > 0 ? EXIT.error : EXIT.pass);
}
