package dev.drover.tasktracker.localization;

import dev.drover.protocol.message.LocalJob;

/**
 * A job whose files are on this worker.
 *
 * @param logLimitBytes the job's own cap on each log; 0 if it has none
 * @param release gives the files up; does not block
 */
public record LocalizedJob(LocalJob job, long logLimitBytes, Runnable release) {}
