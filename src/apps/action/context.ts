// The library reads the event file as it loads, and so can fail. Naming one export keeps its API client out of the bundle.
export { context } from '@actions/github';
