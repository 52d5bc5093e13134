import type { RuleDoc } from './rule.js';

export const orphanedKey: RuleDoc = {
  id: 'orphaned-key',
  severity: 'info',
  title: 'A key, variable or event is gone but is still used',
  rationale:
    'The change removes the last definition of a config key or an environment variable, or the last emitter of an event, while other code still reads it or listens for it. Nothing fails loudly: the reader gets no value and the listener never runs. The rule runs in context and deep modes. It is only a hint, because such a name is often supplied from outside the repository.',
  advice: 'Update each use, or keep the old name until they are.',
  languages: ['JavaScript', 'TypeScript', 'Python', 'Go', 'Java', 'config files'],
  examples: {
    fires: [
      {
        path: 'config/app.yml',
        before: 'retry_limit: 3\n',
        code: 'max_retries: 3\n',
        others: { 'app/jobs.py': 'limit = config["retry_limit"]\n' },
      },
      {
        path: 'src/orders.js',
        before: "bus.emit('order.paid', order);\n",
        code: "bus.emit('order.settled', order);\n",
        others: { 'src/mail.js': "bus.on('order.paid', sendReceipt);\n" },
      },
      {
        path: 'Dockerfile',
        before: 'ENV QUEUE_URL=redis://queue\n',
        code: 'ENV BROKER_URL=redis://queue\n',
        others: { 'src/queue.js': 'connect(process.env.QUEUE_URL);\n' },
      },
    ],
    silent: [
      {
        path: 'src/orders.js',
        before: "bus.emit('order.paid', order);\n",
        code: "bus.emit('order.settled', order);\n",
        others: {
          'src/mail.js': "bus.on('order.paid', sendReceipt);\n",
          'src/gifts.js': "bus.emit('order.paid', gift);\n",
        },
      },
      {
        path: 'config/app.yml',
        before: 'timeout: 3\n',
        code: 'deadline: 3\n',
        others: { 'app/jobs.py': 'wait(socket.timeout)\n' },
      },
    ],
  },
};
