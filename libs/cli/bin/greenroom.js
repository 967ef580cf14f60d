#!/usr/bin/env node
import '../../../dist/greenroom.js';
