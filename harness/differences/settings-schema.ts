import * as z from 'zod';
import { settingsSchema } from './table.js';

export const environmentSettingsSchema = settingsSchema(z);
