package dev.drover.child.lifecycle;

import dev.drover.child.environment.Workplace;
import java.util.Arrays;
import java.util.Map;

/** Shows where the JVM's threads are. */
final class StackDumps {
  private static final int MAX_FRAMES = 64;
  private static final int MAX_CHARACTERS = 32 * 1024;

  private StackDumps() {}

  /** Puts the attempt's own thread first. */
  static String ofAllThreads() {
    StringBuilder dump = new StringBuilder();
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      if (thread.getValue().length > 0 && thread.getKey() != Thread.currentThread()) {
        boolean first = thread.getKey().getName().equals(Workplace.TASK_THREAD_NAME);
        dump.insert(first ? 0 : dump.length(), describe(thread.getKey(), thread.getValue()));
      }
    }
    return dump.substring(0, Math.min(dump.length(), MAX_CHARACTERS));
  }

  /** Run as a shutdown hook, tells the attempt's stderr which code ended the JVM. */
  static void printCallerOfExit() {
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      StackTraceElement[] frames = thread.getValue();
      for (int i = 0; i < frames.length; i++) {
        if (frames[i].getClassName().equals(Runtime.class.getName())
            && frames[i].getMethodName().equals("exit")) {
          StackTraceElement[] callers = Arrays.copyOfRange(frames, i + 1, frames.length);
          System.err.print("The task called System.exit in " + describe(thread.getKey(), callers));
        }
      }
    }
  }

  private static String describe(Thread thread, StackTraceElement[] frames) {
    StringBuilder text = new StringBuilder();
    text.append('"').append(thread.getName()).append("\" ").append(thread.getState()).append('\n');
    for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
      text.append("\tat ").append(frames[i]).append('\n');
    }
    return text.append('\n').toString();
  }
}
