/* What builder.c and the build_ files share. Each of their functions that takes an event returns
 * false, having changed nothing, if it contradicts those before. */
#ifndef MODEL_BUILDING_H
#define MODEL_BUILDING_H

#include "model/loop.h"
#include "model/texts.h"

struct builder {
  struct loop loop;
  struct texts *texts;
  GPtrArray *files; /* their sources, by number */
  uint64_t time_us;
  enum phase phase;
  uint32_t running, line_frame, known_frame;
  uint32_t thrown_frame; /* where the exception that is unwinding the stack came from */
  uint32_t last_move;    /* the moment of the step's latest line step or departure */
  uint32_t read_depth;   /* of the frame that the latest reading is of; 0 if that is void */
  GHashTable *requests;  /* by name: how many there have been */
  GHashTable *objects;   /* by identity: the last change to each that was seen to be made */
};

/* What is constant to a loop's readers is not so here. */
#define APPEND(array, value) g_array_append_val((GArray *)(array), value)
#define EDIT(type, loop, number) ((struct type *)loop_##type(loop, number))

/* Returns its number. With no frame, the stack is as the last line step left it. */
uint32_t building_add_moment(struct builder *builder, enum moment_kind kind, uint32_t subject,
                             uint32_t detail, uint32_t frame);

/* It holds from the next moment. */
void building_add_reading(struct builder *builder, uint32_t binding);

/* From the next moment, the stack and its variables are not known. */
void building_lose_sight(struct builder *builder);

#endif
