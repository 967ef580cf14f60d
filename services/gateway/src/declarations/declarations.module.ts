import { Module } from '@nestjs/common';
import { DeclarationsController } from './declarations.controller.js';

@Module({ controllers: [DeclarationsController] })
export class DeclarationsModule {}
