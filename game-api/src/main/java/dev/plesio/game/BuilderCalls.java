package dev.plesio.game;

import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Finds the builder methods that made the argument of a {@link Transaction#saving(Message)} call. A proto3 message does
 * not record that a field was set to zero, so only the caller's bytecode can tell.
 */
final class BuilderCalls {
    private static final String SAVING =
            Type.getMethodDescriptor(Type.getType(Transaction.class), Type.getType(Message.class));

    private static final ClassValue<Map<Site, Optional<List<String>>>> SITES = new ClassValue<>() {
        @Override
        protected Map<Site, Optional<List<String>>> computeValue(Class<?> type) {
            return sitesIn(type);
        }
    };

    private record Site(String method, int line) {}

    private BuilderCalls() {}

    /** The methods' names, if the caller itself builds the message in one chain that starts with {@code newBuilder()}. */
    static Optional<List<String>> at(StackFrame caller) {
        Site site = new Site(caller.getMethodName() + caller.getDescriptor(), caller.getLineNumber());
        return SITES.get(caller.getDeclaringClass()).getOrDefault(site, Optional.empty());
    }

    private static Map<Site, Optional<List<String>>> sitesIn(Class<?> type) {
        Map<Site, Optional<List<String>>> sites = new HashMap<>();
        try (InputStream code = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            ClassNode parsed = new ClassNode();
            new ClassReader(code).accept(parsed, 0);
            for (MethodNode method : parsed.methods) {
                Frame<BasicValue>[] frames = new Analyzer<>(new ChainInterpreter()).analyze(parsed.name, method);
                int line = -1;
                for (int i = 0; i < frames.length; i++) {
                    AbstractInsnNode instruction = method.instructions.get(i);
                    if (instruction instanceof LineNumberNode number) {
                        line = number.line;
                    } else if (instruction instanceof MethodInsnNode call && isSaving(call) && frames[i] != null) {
                        BasicValue argument = frames[i].getStack(frames[i].getStackSize() - 1);
                        sites.merge(
                                new Site(method.name + method.desc, line),
                                argument instanceof Chain chain ? Optional.of(chain.calls) : Optional.empty(),
                                (one, other) -> one.equals(other) ? one : Optional.empty());
                    }
                }
            }
        } catch (IOException | AnalyzerException e) {
            throw new IllegalStateException("cannot read the code of " + type.getName(), e);
        }
        return sites;
    }

    private static boolean isSaving(MethodInsnNode call) {
        return call.name.equals("saving") && call.desc.equals(SAVING);
    }

    /** A builder, or the message that it has built. Where two branches bring different chains, the value is unknown. */
    private static final class Chain extends BasicValue {
        final List<String> calls;
        final boolean built;

        Chain(List<String> calls, boolean built) {
            super(Type.getType(Message.class));
            this.calls = calls;
            this.built = built;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Chain chain && chain.calls.equals(calls) && chain.built == built;
        }

        @Override
        public int hashCode() {
            return calls.hashCode();
        }
    }

    private static final class ChainInterpreter extends BasicInterpreter {
        ChainInterpreter() {
            super(Opcodes.ASM9);
        }

        /** A builder in a variable can be changed outside the chain. A message cannot. */
        @Override
        public BasicValue copyOperation(AbstractInsnNode instruction, BasicValue value) {
            return value instanceof Chain chain && !chain.built ? BasicValue.REFERENCE_VALUE : value;
        }

        @Override
        public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
                throws AnalyzerException {
            if (instruction instanceof MethodInsnNode call) {
                if (values.isEmpty() && call.name.equals("newBuilder")) {
                    return new Chain(List.of(), false);
                }
                if (call.getOpcode() == Opcodes.INVOKEVIRTUAL && values.get(0) instanceof Chain chain && !chain.built) {
                    if (call.name.equals("build")) {
                        return new Chain(chain.calls, true);
                    }
                    if (call.desc.endsWith(")L" + call.owner + ";")) {
                        return new Chain(
                                Stream.concat(chain.calls.stream(), Stream.of(call.name))
                                        .toList(),
                                false);
                    }
                }
            }
            return super.naryOperation(instruction, values);
        }
    }
}
