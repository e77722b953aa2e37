from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.toolkit import Arguments, tool


class Todo(Arguments):
    content: str = Field(min_length=1, description="What is to be done.")
    status: Literal["pending", "in_progress", "completed", "cancelled"]


class TodoWrite(Arguments):
    todos: list[Todo] = Field(description="The full list. It replaces the previous one.")


class Todos(BaseModel):
    todos: list[Todo]


@tool()
async def todo_write(args: TodoWrite) -> Todos:
    """Keep a to-do list for a task of several steps. Send the full list every time, and update each item's
    status as you go.
    """
    return Todos(todos=args.todos)
