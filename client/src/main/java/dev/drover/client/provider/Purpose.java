package dev.drover.client.provider;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;

/**
 * Why Hadoop asks for a job's status or a staging folder. {@code ClientProtocol} has one method for
 * all purposes, and only the stack tells them apart.
 */
enum Purpose {
  /** The caller wants an answer now. */
  LOOK,
  /** The caller will also load the job's configuration file. */
  OPEN,
  /** The caller will ask until the job ends, so the answer may wait for that. */
  WAIT,
  /** Waits, and shows progress. */
  MONITOR,
  /** The caller is about to write the files of a job that it submits. */
  SUBMIT;

  private static final int MAX_FRAMES = 24;
  private static final String SUBMITTER = "org.apache.hadoop.mapreduce.JobSubmitter";

  static Purpose ofCaller() {
    return StackWalker.getInstance().walk(Purpose::find);
  }

  private static Purpose find(Stream<StackFrame> stack) {
    String callee = "";
    for (Iterator<StackFrame> frames = stack.limit(MAX_FRAMES).iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      String method = frame.getMethodName();
      if (frame.getClassName().equals(Cluster.class.getName()) && method.equals("getJob")) {
        return OPEN;
      }
      if (callee.equals("getStagingDir") && frame.getClassName().equals(SUBMITTER)) {
        return SUBMIT;
      }
      if (callee.equals("isComplete") && frame.getClassName().equals(Job.class.getName())) {
        return method.equals("monitorAndPrintJob") ? MONITOR : WAIT;
      }
      callee = method;
    }
    return LOOK;
  }
}
