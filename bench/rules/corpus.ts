import type { Package } from '../packages.js';

function pinned(ecosystem: Package['ecosystem'], versions: Record<string, string>): Package[] {
  return Object.entries(versions).map(([name, version]) => ({ ecosystem, name, version }));
}

/** The packages that the rules were tuned on. */
export const CORPUS: Package[] = [
  ...pinned('npm', {
    axios: '1.7.9',
    eslint: '9.17.0',
    express: '4.21.2',
    fastify: '5.2.0',
    knex: '3.1.0',
    koa: '2.15.3',
    mongoose: '8.9.2',
    nodemailer: '6.9.16',
    pm2: '5.4.3',
    preact: '10.25.3',
    rxjs: '7.8.1',
    sequelize: '6.37.5',
    svelte: '5.16.0',
    undici: '7.2.0',
    webpack: '5.97.1',
  }),
  ...pinned('pypi', {
    alembic: '1.14.0',
    celery: '5.4.0',
    click: '8.1.8',
    django: '5.1.4',
    flask: '3.1.0',
    httpx: '0.28.1',
    requests: '2.32.3',
    rich: '13.9.4',
    scrapy: '2.12.0',
    starlette: '0.45.1',
    tornado: '6.4.2',
  }),
  ...pinned('go', {
    'github.com/caddyserver/caddy/v2': 'v2.8.4',
    'github.com/gin-gonic/gin': 'v1.10.0',
    'github.com/golang-migrate/migrate/v4': 'v4.18.1',
    'github.com/jackc/pgx/v5': 'v5.7.2',
    'github.com/labstack/echo/v4': 'v4.13.3',
    'github.com/pressly/goose/v3': 'v3.24.0',
    'github.com/redis/go-redis/v9': 'v9.7.0',
    'github.com/spf13/cobra': 'v1.8.1',
    'gorm.io/gorm': 'v1.25.12',
  }),
  ...pinned('maven', {
    'com.google.code.gson:gson': '2.11.0',
    'com.zaxxer:HikariCP': '6.2.1',
    'org.apache.commons:commons-lang3': '3.17.0',
    'org.apache.httpcomponents.client5:httpclient5': '5.4.1',
    'org.jsoup:jsoup': '1.18.3',
    'org.mybatis:mybatis': '3.5.17',
    'org.springframework:spring-jdbc': '6.2.1',
  }),
];

/** No rule was changed for a blocker in these. When one is, they join the list above and others take their place. */
export const HELD_OUT: Package[] = [
  ...pinned('npm', {
    got: '14.4.5',
    '@hapi/hapi': '21.3.12',
    mysql2: '3.12.0',
    'lit-html': '3.2.1',
    'node-gyp': '11.0.0',
  }),
  ...pinned('pypi', { werkzeug: '3.1.3', paramiko: '3.5.0', fastapi: '0.115.6', huey: '2.5.2' }),
  ...pinned('go', {
    'github.com/gofiber/fiber/v2': 'v2.52.6',
    'github.com/go-sql-driver/mysql': 'v1.8.1',
    'github.com/nats-io/nats.go': 'v1.38.0',
  }),
  ...pinned('maven', { 'redis.clients:jedis': '5.2.0', 'org.quartz-scheduler:quartz': '2.5.0' }),
];
