package dev.drover.product.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** A mapper that looks at its surroundings once, and writes what it finds as NAME=VALUE lines. */
public abstract class Probe extends Mapper<Object, Object, Text, NullWritable> {
  private final List<String> findings = new ArrayList<>();

  protected abstract void look(Context context) throws Exception;

  protected final void note(String name, Object value) {
    findings.add(name + "=" + value);
  }

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    note("pid", ProcessHandle.current().pid());
    note("loader", System.identityHashCode(getClass().getClassLoader()));
    try {
      look(context);
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException(e);
    }
    for (String finding : findings) {
      context.write(new Text(finding), NullWritable.get());
    }
  }
}
