// Prints a line on the serial port, by steps that the linker script puts in order, then stops QEMU.
enum { SERIAL_PORT = 0x3f8, EXIT_PORT = 0xf4 };

typedef void Step(void);
extern Step *const steps_start[], *const steps_end[];

char name[] = "kernel";
int steps_done;

static void send(unsigned short port, char byte) {
  __asm__ volatile("outb %0, %1" : : "a"(byte), "Nd"(port));
}

static void print(const char *text) {
  while (*text)
    send(SERIAL_PORT, *text++);
}

static void print_state(void) {
  print(steps_done == 1 && (long)name < 0 ? " runs in the higher half\n" : " is lost\n");
}

static void print_name(void) {
  print(name);
}

__attribute__((used, section(".step.2"))) static Step *const second = print_state;
__attribute__((used, section(".step.1"))) static Step *const first = print_name;

void kernel_main(void) {
  for (Step *const *step = steps_start; step != steps_end; step++, steps_done++)
    (*step)();
  send(EXIT_PORT, 0);
}
