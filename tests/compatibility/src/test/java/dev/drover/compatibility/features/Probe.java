package dev.drover.compatibility.features;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapreduce.Mapper;

/** A mapper that ignores its input and writes out what it finds in its surroundings. */
abstract class Probe extends Mapper<Object, Object, Object, Object> {
  /** One line of output for each finding. */
  abstract List<?> look(Context context) throws Exception;

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    try {
      for (Object finding : look(context)) {
        context.write(String.valueOf(finding), null);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
