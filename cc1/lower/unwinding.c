// Under -fexceptions, keeps a list in the frame of the cleanups that unwinding has to run.
//
// So the IR needs no edge from each call to a landing pad: x86/print/landing_pad.c gives the
// function one pad, which walks the list. Every access is volatile, and so keeps its place.
#include "cc1/code_options.h"
#include "cc1/lower/lowering.h"
#include "cc1/x86/cleanups.h"

#include <stddef.h>

static void store_field(Value slot, size_t offset, Value value) {
  build_store(&builder, slot, value,
              (Access){.offset = (int32_t)offset, .align_log2 = 3, .is_volatile = true});
}

// If this function is inlined, the list goes on with the cleanups of its caller.
static void start_list(void) {
  IrFunction *function = builder.function;
  lowered.cleanup_list = new_slot(function, sizeof(CleanupList), 3);
  slot_at(function, lowered.cleanup_list)->is_cleanup_list = true;
  Value first = block_at(function, ENTRY_BLOCK)->first;
  while (opcode_of(function, first) == IR_PARAMETER)
    first = instruction_at(function, first)->next;
  Builder entry = {function, ENTRY_BLOCK, first, function->global->position};
  lowered.outer_cleanups = build_load(&entry, IR_POINTER, lowered.cleanup_list,
                                      (Access){.align_log2 = 3, .is_volatile = true});
}

static Value first_record(const Guard *guard) {
  while (guard && !guard->record)
    guard = guard->outer;
  return guard ? guard->record : lowered.outer_cleanups;
}

static void fill_record(const Guard *guard) {
  Global *function = global_for(details_of(guard->declaration)->cleanup);
  Place variable = place_of_variable(guard->declaration);
  store_field(guard->record, offsetof(CleanupRecord, next), first_record(guard->outer));
  store_field(guard->record, offsetof(CleanupRecord, function),
              global_value(builder.function, function));
  store_field(guard->record, offsetof(CleanupRecord, argument), address_of(&variable));
}

void list_cleanup(Guard *guard) {
  if (!code_options.has_exceptions || !guard->cleanup)
    return;
  Type *result = details_of(guard->declaration)->cleanup->type->base;
  if (classify(result, AS_RESULT, builder.function->features).is_in_memory)
    unsupported_at(builder.position, "under -fexceptions, a cleanup that returns a large struct");
  if (!lowered.cleanup_list)
    start_list();
  guard->record = new_slot(builder.function, sizeof(CleanupRecord), 3);
  fill_record(guard);
  store_field(lowered.cleanup_list, offsetof(CleanupList, first), guard->record);
}

void unlist_cleanup(const Guard *guard) {
  if (guard->record)
    store_field(lowered.cleanup_list, offsetof(CleanupList, first), first_record(guard->outer));
}

void relist_cleanups(void) {
  if (!lowered.cleanup_list)
    return;
  for (const Guard *guard = lowered.guard; guard; guard = guard->outer)
    if (guard->record)
      fill_record(guard);
  store_field(lowered.cleanup_list, offsetof(CleanupList, first), first_record(lowered.guard));
}
