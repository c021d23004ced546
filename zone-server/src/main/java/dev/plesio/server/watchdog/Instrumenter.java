package dev.plesio.server.watchdog;

import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds {@link Checkpoints} to a game's class: at the start of each method, before each backward jump, and before each
 * allocation of a given size. So no loop or recursion avoids them, and code that catches what they throw only reaches
 * the next one. The added code has no branch, so the class's stack map frames stay valid.
 */
public final class Instrumenter {
    private static final String CHECKPOINTS = Type.getInternalName(Checkpoints.class);
    private static final String CHECKED_CALLS = Type.getInternalName(CheckedCalls.class);
    private static final int REFERENCE_BYTES = 4;

    /** The names and descriptors of {@link CheckedCalls}. */
    private static final Set<String> REPLACEMENTS = Stream.of(CheckedCalls.class.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(method -> method.getName() + Type.getMethodDescriptor(method))
            .collect(Collectors.toSet());

    /** Methods of the JDK whose last argument is a number of elements to allocate, with the size of one. */
    private static final Map<String, Integer> SIZED_CALLS = """
            java/util/ArrayList.<init>(I)                4
            java/util/ArrayList.ensureCapacity(I)        4
            java/util/ArrayDeque.<init>(I)               4
            java/util/PriorityQueue.<init>(I)            4
            java/util/HashMap.<init>(I)                  4
            java/util/HashSet.<init>(I)                  4
            java/util/LinkedHashMap.<init>(I)            4
            java/util/LinkedHashSet.<init>(I)            4
            java/lang/StringBuilder.<init>(I)            1
            java/lang/StringBuilder.ensureCapacity(I)    1
            java/lang/StringBuilder.setLength(I)         1
            java/io/ByteArrayOutputStream.<init>(I)      1
            java/nio/ByteBuffer.allocate(I)              1
            java/nio/ByteBuffer.allocateDirect(I)        1
            java/util/Arrays.copyOf([ZI)                 1
            java/util/Arrays.copyOf([BI)                 1
            java/util/Arrays.copyOf([CI)                 2
            java/util/Arrays.copyOf([SI)                 2
            java/util/Arrays.copyOf([II)                 4
            java/util/Arrays.copyOf([FI)                 4
            java/util/Arrays.copyOf([JI)                 8
            java/util/Arrays.copyOf([DI)                 8
            java/util/Arrays.copyOf([Ljava/lang/Object;I) 4
            """.lines()
            .map(line -> line.split(" +"))
            .collect(Collectors.toMap(cells -> cells[0], cells -> Integer.valueOf(cells[1])));

    private Instrumenter() {}

    /**
     * A method that would grow past the JVM's 64 KiB is left as it is.
     *
     * @throws IllegalArgumentException if the class is for a Java that is too new
     */
    public static byte[] instrument(byte[] classFile) {
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            try {
                return instrument(new ClassReader(classFile), tooLarge);
            } catch (MethodTooLargeException e) {
                if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
                    throw e;
                }
            }
        }
    }

    private static byte[] instrument(ClassReader reader, Set<String> skipped) {
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
                        return skipped.contains(name + descriptor) ? out : new Checking(out, name.equals("<clinit>"));
                    }
                },
                0);
        return writer.toByteArray();
    }

    private static final class Checking extends MethodVisitor {
        private final Set<Label> passed = new HashSet<>();
        private final boolean initialiser;

        Checking(MethodVisitor out, boolean initialiser) {
            super(Opcodes.ASM9, out);
            this.initialiser = initialiser;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            call(initialiser ? "initialise" : "poll", "()V");
        }

        @Override
        public void visitLabel(Label label) {
            passed.add(label);
            super.visitLabel(label);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            pollIfBack(target);
            super.visitJumpInsn(opcode, target);
        }

        @Override
        public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
            pollIfBack(otherwise, targets);
            super.visitTableSwitchInsn(min, max, otherwise, targets);
        }

        @Override
        public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
            pollIfBack(otherwise, targets);
            super.visitLookupSwitchInsn(otherwise, keys, targets);
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            if (opcode == Opcodes.NEWARRAY) {
                // The low two bits of an array's type code are the logarithm of its elements' size.
                checkCount(1 << (operand & 3));
            }
            super.visitIntInsn(opcode, operand);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            if (opcode == Opcodes.ANEWARRAY) {
                checkCount(REFERENCE_BYTES);
            }
            super.visitTypeInsn(opcode, type);
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            if (dimensions == 2) {
                super.visitInsn(Opcodes.DUP2);
                callAllocate(bytesOf(descriptor.charAt(dimensions)), "(III)V");
            } else if (dimensions == 3) {
                copyThree();
                callAllocate(bytesOf(descriptor.charAt(dimensions)), "(IIII)V");
            }
            super.visitMultiANewArrayInsn(descriptor, dimensions);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            if (owner.startsWith("java/")) {
                Integer bytesEach =
                        SIZED_CALLS.get(owner + "." + name + descriptor.substring(0, descriptor.indexOf(')') + 1));
                if (bytesEach != null) {
                    checkCount(bytesEach);
                }
                String replacement = opcode == Opcodes.INVOKESTATIC
                        ? name + "Of" + owner.substring(owner.lastIndexOf('/') + 1)
                        : name;
                String withReceiver =
                        opcode == Opcodes.INVOKESTATIC ? descriptor : "(L" + owner + ";" + descriptor.substring(1);
                if (opcode != Opcodes.INVOKESPECIAL && REPLACEMENTS.contains(replacement + withReceiver)) {
                    super.visitMethodInsn(Opcodes.INVOKESTATIC, CHECKED_CALLS, replacement, withReceiver, false);
                    return;
                }
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            String stream = Type.getReturnType(descriptor).getDescriptor();
            String wrapping = "(" + stream + ")" + stream;
            if (owner.startsWith("java/")
                    && isEndless(name, descriptor)
                    && REPLACEMENTS.contains("checked" + wrapping)) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, CHECKED_CALLS, "checked", wrapping, false);
            }
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + 4, maxLocals);
        }

        /** Whether this creates an endless stream, which may never call the game's own code. */
        private static boolean isEndless(String name, String descriptor) {
            return name.matches("generate|iterate")
                    || (name.matches("ints|longs|doubles") && descriptor.matches("\\((|II|JJ|DD)\\).*"));
        }

        private static int bytesOf(char type) {
            return switch (type) {
                case 'Z', 'B' -> 1;
                case 'C', 'S' -> 2;
                case 'J', 'D' -> 8;
                default -> REFERENCE_BYTES;
            };
        }

        /** From a b c to a b c a b c. */
        private void copyThree() {
            IntStream.of(
                            Opcodes.DUP2_X1, // b c a b c
                            Opcodes.POP2, // b c a
                            Opcodes.DUP_X2, // a b c a
                            Opcodes.DUP_X2, // a a b c a
                            Opcodes.POP, // a a b c
                            Opcodes.DUP2_X1) // a b c a b c
                    .forEach(super::visitInsn);
        }

        private void checkCount(int bytesEach) {
            super.visitInsn(Opcodes.DUP);
            callAllocate(bytesEach, "(II)V");
        }

        /** The counts must be on the stack already. */
        private void callAllocate(int bytesEach, String descriptor) {
            super.visitIntInsn(Opcodes.BIPUSH, bytesEach);
            call("allocate", descriptor);
        }

        private void pollIfBack(Label first, Label... others) {
            if (passed.contains(first) || Stream.of(others).anyMatch(passed::contains)) {
                call("poll", "()V");
            }
        }

        private void call(String checkpoint, String descriptor) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, CHECKPOINTS, checkpoint, descriptor, false);
        }
    }
}
