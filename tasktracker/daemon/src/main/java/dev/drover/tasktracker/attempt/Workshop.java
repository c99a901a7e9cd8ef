package dev.drover.tasktracker.attempt;

import dev.drover.protocol.settings.Settings;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.logs.AttemptLogs;
import dev.drover.tasktracker.pool.ChildPool;
import dev.drover.tasktracker.shuffle.MapOutputFiles;
import dev.drover.tasktracker.storage.Scratch;

/** What a worker's attempts share. */
public record Workshop(
    Settings settings,
    EventLoop loop,
    ChildPool pool,
    Scratch scratch,
    AttemptLogs logs,
    MapOutputFiles outputs) {}
