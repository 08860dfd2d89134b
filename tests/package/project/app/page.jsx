import run from '../src/program.js';
import Client from './client.jsx';

export default async function Page() {
  return <Client server={await run()} />;
}
