import { defineBattle } from './define-battle.js';

export default { ...defineBattle(), version: 1 };
