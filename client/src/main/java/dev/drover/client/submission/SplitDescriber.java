package dev.drover.client.submission;

import dev.drover.protocol.message.Split;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds out what a split covers, for messages about it and for the check of shared paths. */
final class SplitDescriber {
  private static final int MAX_DESCRIPTION_LENGTH = 500;

  /** Splits come largest first, and only the large ones are worth a warning. */
  private static final int CHECKED_FOR_SPLITTING = 10;

  private final JobConf conf;
  private final @Nullable SharedPaths sharedPaths;
  private final DataInputBuffer buffer = new DataInputBuffer();

  SplitDescriber(JobConf conf, @Nullable SharedPaths sharedPaths) {
    this.conf = conf;
    this.sharedPaths = sharedPaths;
  }

  void describe(int index, byte[] serialized, Split.Builder split) throws IOException {
    buffer.reset(serialized, serialized.length);
    String className = Text.readString(buffer);
    String description = className;
    List<Path> files = List.of();
    try {
      Class<?> type = conf.getClassByName(className);
      if (ReflectionUtils.newInstance(type, conf) instanceof Writable decoded) {
        decoded.readFields(buffer);
        boolean describesItself = type.getMethod("toString").getDeclaringClass() != Object.class;
        description = describesItself ? decoded.toString().strip() : className;
        files = files(decoded);
        split.setUnsplittable(
            index < CHECKED_FOR_SPLITTING && files.size() == 1 && !isSplittable(files.get(0)));
      }
    } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
      // Some splits can be read only inside a task. Their class is description enough.
    }
    split.setDescription(
        description.substring(0, Math.min(description.length(), MAX_DESCRIPTION_LENGTH)));
    if (sharedPaths != null) {
      for (Path file : files) {
        sharedPaths.addInput(file);
      }
    }
  }

  private static List<Path> files(Object split) {
    if (split instanceof FileSplit file) {
      return List.of(file.getPath());
    }
    if (split instanceof org.apache.hadoop.mapred.FileSplit file) {
      return List.of(file.getPath());
    }
    return split instanceof CombineFileSplit files ? List.of(files.getPaths()) : List.of();
  }

  /** Asks the job's input format, which keeps the answer protected. */
  private boolean isSplittable(Path file) throws ReflectiveOperationException, IOException {
    if (conf.getUseNewMapper()) {
      JobContext context = new JobContextImpl(conf, new JobID());
      Object format = ReflectionUtils.newInstance(context.getInputFormatClass(), conf);
      return ask(FileInputFormat.class, format, JobContext.class, context, file);
    }
    Class<?> base = org.apache.hadoop.mapred.FileInputFormat.class;
    return ask(base, conf.getInputFormat(), FileSystem.class, file.getFileSystem(conf), file);
  }

  private static boolean ask(Class<?> base, Object format, Class<?> type, Object first, Path file)
      throws ReflectiveOperationException {
    if (!base.isInstance(format)) {
      return true;
    }
    Method method = base.getDeclaredMethod("isSplitable", type, Path.class);
    method.setAccessible(true);
    return (Boolean) method.invoke(format, first, file);
  }
}
