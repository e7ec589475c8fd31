//! A server on stdio that runs each turn as one command, once the client has approved it.

use std::io::stdin;

use agent_server_protocol::projections::ExecApprovalRequestOutput;
use agent_server_protocol::*;
use serde_json::{Value, from_str, json};

struct Manual;

impl ManualProjections for Manual {
    fn project_exec_approval_request(
        &self,
        id: &str,
        payload: &EventMsg_ExecApprovalRequest_Payload,
        context: &ProjectionContext,
    ) -> Vec<Frame<ExecApprovalRequestOutput>> {
        let params = ServerRequest_ItemCommandExecutionRequestApproval_Params {
            thread_id: context.thread_id.clone(),
            turn_id: id.to_owned(),
            item_id: payload.item_id.clone(),
            command: payload.command.clone(),
            reason: payload.reason.clone(),
        };
        vec![ExecApprovalRequestOutput::ItemCommandExecutionRequestApproval(params).into()]
    }
}

fn emit_event(msg: EventMsg, context: &ProjectionContext) {
    let stable = Connection { experimental: false };
    for projected in project(&Event { id: "turn-1".into(), msg }, context, &Manual).unwrap() {
        let filtered = match projected {
            Projected::Notification(message) => for_connection(&message, stable),
            Projected::Request(request) => for_connection(&request.with_id(RequestId::Integer(1)), stable),
        };
        println!("{}", filtered.unwrap());
    }
}

fn send_result<M: Method>(id: RequestId, result: M::Result) {
    println!("{}", json!(Response { id: Some(id), outcome: Ok(result) }));
}

fn main() {
    let mut context = ProjectionContext { thread_id: String::new() };
    for line in stdin().lines() {
        match from_str::<ClientMessage>(&line.unwrap()).unwrap() {
            Incoming::Request(Request { id, message: ClientRequest::Initialize(params), .. }) => {
                let user_agent = format!("rust for {}", params.client_name);
                send_result::<client_requests::Initialize>(id, ClientRequest_Initialize_Result { user_agent });
            }
            Incoming::Request(Request { id, message: ClientRequest::TurnStart(params), .. }) => {
                let (status, error, duration_ms, cut_short) = (TurnStatus::InProgress, None, None, None);
                let turn = Turn { id: "turn-1".into(), status, error, duration_ms, cut_short };
                send_result::<client_requests::TurnStart>(id, ClientRequest_TurnStart_Result { turn });
                context.thread_id = params.thread_id;
                let (item_id, command) = ("item-1".into(), params.text);
                let request = EventMsg_ExecApprovalRequest_Payload { item_id, command, reason: None };
                emit_event(EventMsg::ExecApprovalRequest(request), &context);
            }
            Incoming::Request(Request { id, message, .. }) => {
                let error = RpcError { code: -32601, message: format!("{} is not served", message.name()), data: None };
                println!("{}", json!(Response::<Value> { id: Some(id), outcome: Err(error) }));
            }
            Incoming::Response(response) => {
                type Approval = <server_requests::ItemCommandExecutionRequestApproval as Method>::Result;
                let approval: Approval = serde_json::from_value(response.outcome.unwrap()).unwrap();
                let status = EventMsg_TurnComplete_Payload_Status::Failed;
                let (error, duration_ms) = (Some(approval.decision.to_string()), Some(5));
                emit_event(EventMsg::TurnComplete(EventMsg_TurnComplete_Payload { status, error, duration_ms }), &context);
            }
            Incoming::Notification(_) => {}
        }
    }
}
