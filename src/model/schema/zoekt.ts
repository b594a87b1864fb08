import * as z from 'zod';
import { count, optional, storage } from './common';

export const zoekt = z.strictObject({
  nodes: optional(count, 'The number of nodes, which share the index between them. Default: 1.'),
  storage: optional(storage('50Gi'), "Each node's volume."),
});
