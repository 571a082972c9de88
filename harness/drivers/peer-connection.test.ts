import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PeerConnection } from './peer-connection.js';
import { plainLaunch } from './peer-driver.js';
import { PeerPool } from './peer-pool.js';

const WATCHDOG = { timeoutMs: 1000, announce: false };
const done = (value?) => ({ type: 'done', value, observations: [] });
const beat = (system) => ({ type: 'heartbeat', place: { tick: 4, system } });
const thrown = (more = {}) => ({
  type: 'thrown',
  thrown: { place: { tick: 2, system: 'step' }, message: 'Error: no', stack: '', ...more },
  observations: [],
});

/** Peers that do only what the test makes them, or that answer every request at once. */
function fakeDriver(answers = false) {
  const peers = [];
  const start = (launch, listener) => {
    const peer = { ...listener, launch, requests: [], isKilled: false };
    peers.push(peer);
    return {
      send(request) {
        peer.requests.push(request.name);
        if (answers) queueMicrotask(() => peer.replied(done()));
      },
      kill: () => Object.assign(peer, { isKilled: true }),
    };
  };
  return { peers, start };
}

function connect(watchdog = WATCHDOG) {
  const driver = fakeDriver();
  const connection = new PeerConnection(driver, plainLaunch());
  const ask = (name) => connection.request(name, undefined, watchdog).catch((error) => error);
  return { connection, peer: driver.peers[0], ask };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a peer that answers late is no hang while its calls keep returning', async () => {
  const { peer, ask } = connect();
  const answer = ask('play');
  for (let beats = 0; beats < 5; beats++) {
    await vi.advanceTimersByTimeAsync(900);
    peer.replied(beat('step'));
  }
  peer.replied(done('late'));
  expect(await answer).toBe('late');
  await vi.advanceTimersByTimeAsync(5000);
  expect(peer.isKilled).toBe(false);
});

test('a peer that falls silent is killed, and an answer after that changes nothing', async () => {
  const { connection, peer, ask } = connect({ timeoutMs: 1000, announce: true });
  const answer = ask('play');
  peer.replied(beat('apply:move'));
  await vi.advanceTimersByTimeAsync(1500);
  const error = await answer;
  expect(error.details).toMatchObject({ kind: 'hang', place: { tick: 4, system: 'apply:move' } });
  expect([peer.isKilled, connection.isSound]).toEqual([true, false]);
  peer.replied(done());
  expect(await ask('dispose')).toBe(error);
});

test('a peer that dies fails the open request and every later one, with the cause', async () => {
  const { peer, ask } = connect();
  const answer = ask('play');
  peer.replied(beat('step'));
  peer.ended('It ended with SIGSEGV.');
  const error = await answer;
  // A heartbeat that was not an announcement is no evidence of where it died.
  expect(error.details).toMatchObject({
    kind: 'crash',
    message: 'It ended with SIGSEGV.',
    place: undefined,
  });
  expect(await ask('observe')).toBe(error);
  expect(peer.requests).toEqual(['play']);
});

test.each([
  ['dies', (peer) => peer.ended('FATAL ERROR: JavaScript heap out of memory'), true],
  ['throws', (peer) => peer.replied(thrown({ message: 'Array buffer allocation failed' })), true],
  ['dies of something else', (peer) => peer.ended('It ended with SIGSEGV.'), undefined],
])('a peer that %s says whether memory ran out', async (_, end, isOutOfMemory) => {
  const { connection, peer, ask } = connect();
  const answer = ask('play');
  end(peer);
  const { details } = await answer;
  expect(details.isOutOfMemory).toBe(isOutOfMemory);
  expect(/leaks/.test(details.message)).toBe(isOutOfMemory === true);
  expect(connection.isSound).toBe(false);
});

test.each([
  [{}, 'PeerError', true],
  [{ isStray: true }, 'PeerError', false],
  [{ isInputError: true }, 'InputError', true],
])('after a throw only dispose reaches the peer (%o)', async (more, name, isSound) => {
  const { connection, peer, ask } = connect();
  const answer = ask('play');
  peer.replied(thrown(more));
  expect((await answer).name).toBe(name);
  await ask('observe');
  ask('dispose');
  expect(peer.requests).toEqual(['play', 'dispose']);
  expect(connection.isSound).toBe(isSound);
});

test('a pool gives as new a peer as is asked for, and replaces one that has died', async () => {
  const driver = fakeDriver(true);
  const pool = new PeerPool(driver);
  const requests = () => driver.peers.map(({ requests }) => requests.join(' '));
  for (const isolation of ['warm', 'warm', 'instance'])
    await pool.take(plainLaunch(), '/subject.mjs', isolation, 1000);
  expect(requests()).toEqual(['boot load load']);
  await pool.take(plainLaunch(), '/subject.mjs', 'process', 1000);
  driver.peers[1].ended('gone');
  await pool.take(plainLaunch(), '/subject.mjs', 'warm', 1000);
  expect(requests()).toEqual(['boot load load', 'boot load', 'boot load']);
  pool.close();
  expect(driver.peers.map(({ isKilled }) => isKilled)).toEqual([true, true, true]);
});
